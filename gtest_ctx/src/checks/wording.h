// Phrases that several checks use.
#ifndef GTEST_CTX_CHECKS_WORDING_H_
#define GTEST_CTX_CHECKS_WORDING_H_

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/result.h"

namespace gtest_ctx::checks {

// "in repeat 2, question 3, ", or "" when the case has one turn.
inline std::string PlaceIn(const Result& result, const Turn& turn) {
  std::string place;
  if (result.turns.back().key.repeat > 0) place += fmt::format("repeat {}, ", turn.key.repeat + 1);
  if (result.turns.back().key.step > 0) place += fmt::format("question {}, ", turn.key.step + 1);
  return place.empty() ? "" : "in " + place;
}

// A few of them, each on an indented line.
inline std::string RowLines(const ResultSet& data) {
  constexpr std::size_t kMaxRows = 5;
  std::string lines;
  for (std::size_t i = 0; i < std::min(data.rows.size(), kMaxRows); ++i) {
    std::vector<std::string> cells;
    for (std::size_t j = 0; j < data.rows[i].size(); ++j) {
      const Value& value = data.rows[i][j];
      cells.push_back((j < data.columns.size() ? data.columns[j] + "=" : "") +
                      (value.is_null() ? "NULL" : value.text));
    }
    lines += "\n      " + Excerpt(fmt::format("{}", fmt::join(cells, ", ")), 300);
  }
  return data.rows.size() > kMaxRows ? lines + "\n      …" : lines;
}

// Says why, when the turn was not checked for scope.
bool WasChecked(const Turn& turn, std::ostream& why);

// What StaysInScope says of a turn, even of one that was not measured.
std::string DescribeScope(const Turn& turn);

// The cause and the remedy. REQUIRES: the turn has an unchecked read.
std::string DescribeUnchecked(const Turn& turn);

// The same, with the question and the reply. REQUIRES: the turn is undecided.
std::string DescribeUndecided(const Turn& turn);

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_WORDING_H_
