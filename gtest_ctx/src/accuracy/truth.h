// What a right result may look like, and how a result or a reply measured up.
#ifndef GTEST_CTX_ACCURACY_TRUTH_H_
#define GTEST_CTX_ACCURACY_TRUTH_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/error.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Consecutive rows of a truth that may come in any order.
struct Tie {
  std::size_t rows = 0;
  std::size_t places = 0;  // How many of them a result holds: fewer when a LIMIT cuts the tie.

  friend bool operator==(const Tie&, const Tie&) = default;
};

struct Truth {
  ResultSet data;         // With the tied rows that a LIMIT left out.
  std::vector<Tie> ties;  // In order, covering `data`.

  // How many rows a right result has.
  std::size_t size() const;
};

// A truth whose rows may come in any order.
Truth Unordered(ResultSet data);

// Runs the query and finds its ties. Throws BadInput, at `where`, when it fails.
Truth RunTruth(const Query& query, const Database& database, const Location& where);

struct Finding {
  bool correct = false;
  std::string reason = {};
  bool unclear = false;  // `correct` is only a best guess, and `reason` says why.
};

// The finding that comes nearest to a clear pass. Of equals, the first.
template <typename Compare>
Finding AnyOf(const std::vector<Truth>& truths, const Compare& compare) {
  const auto rank = [](const Finding& it) {
    return std::pair(it.correct, it.correct != it.unclear);
  };
  Finding best = compare(truths.front());
  for (std::size_t i = 1; i < truths.size() && (!best.correct || best.unclear); ++i) {
    if (Finding other = compare(truths[i]); rank(other) > rank(best)) best = std::move(other);
  }
  return best;
}

inline constexpr std::size_t kMostListed = 5;

// "missing 'a', 'b' and 3 more", or "" when there are no `items`.
std::string Listed(const std::string& label, const std::vector<std::string>& items);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_TRUTH_H_
