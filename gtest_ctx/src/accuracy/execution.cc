#include "accuracy/execution.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "accuracy/columns.h"
#include "accuracy/row_pairing.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

PairedKeys WithColumnMixedIn(const PairedKeys& rows, PairedKeys column) {
  std::ranges::transform(rows.truth, column.truth, column.truth.begin(), Mix);
  std::ranges::transform(rows.given, column.given, column.given.begin(), Mix);
  return column;
}

// Whether each given key has a truth's key of its own.
bool EveryKeyHasMatch(const PairedKeys& keys) {
  if (keys.truth.size() == keys.given.size()) {
    return std::reduce(keys.truth.begin(), keys.truth.end()) ==
           std::reduce(keys.given.begin(), keys.given.end());
  }
  PairedKeys sorted = keys;
  std::ranges::sort(sorted.truth);
  std::ranges::sort(sorted.given);
  return std::ranges::includes(sorted.truth, sorted.given);
}

std::string ListedRows(const std::string& label, const ResultSet& result,
                       const std::vector<std::size_t>& rows) {
  std::vector<std::string> texts(rows.size());
  for (std::size_t i = 0; i < std::min(rows.size(), kMostListed); ++i)
    texts[i] = Describe(result.rows[rows[i]]);
  return Listed(label, texts);
}

// Gives each of the truth's columns one of the result's, backing up as soon as the rows so far
// cannot be paired.
class ColumnSearch {
 public:
  ColumnSearch(const Truth& truth, const ResultSet& given, Tolerance tolerance)
      : truth_(truth),
        given_(given),
        tolerance_(tolerance),
        wanted_(HashColumns(truth.data, tolerance)),
        offered_(HashColumns(given, tolerance)),
        options_(wanted_.size()),
        order_(wanted_.size()),
        chosen_(wanted_.size()),
        taken_(offered_.size()) {
    const bool same_length = truth.data.rows.size() == given.rows.size();
    for (std::size_t column = 0; column < wanted_.size(); ++column) {
      for (std::size_t step = 0; step < offered_.size(); ++step) {
        const std::size_t other = (column + step) % offered_.size();
        if (!same_length || MayHoldSameValues(wanted_[column], offered_[other], tolerance)) {
          options_[column].push_back(other);
        }
      }
    }
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t i) { return std::pair(options_[i].size(), i); });
  }

  // REQUIRES: the result has as many rows as the truth has places.
  bool Matches(const std::vector<Tie>& ties) {
    PairedKeys keys;
    for (std::size_t i = 0; i < ties.size(); ++i) {
      keys.truth.insert(keys.truth.end(), ties[i].rows, i);
      keys.given.insert(keys.given.end(), ties[i].places, i);
    }
    // The search is as hard as graph isomorphism, so it needs a bound.
    tries_left_ = 1000 + (20'000'000 / (keys.truth.size() + 100));
    return Choose(0, keys);
  }

  bool gave_up() const { return tries_left_ == 0; }

  // The missing and extra rows, under the likeliest choice of columns.
  std::string Differences() {
    PairedKeys keys{Hashes(truth_.data.rows.size()), Hashes(given_.rows.size())};
    ChooseLikeliest();
    for (std::size_t column = 0; column < wanted_.size(); ++column) {
      keys =
          WithColumnMixedIn(keys, PairKeys(wanted_[column], offered_[chosen_[column]], tolerance_));
    }
    const Unpaired unpaired = PairRows(truth_.data, given_, chosen_, keys, tolerance_);
    std::vector<std::size_t> missing;
    auto next = unpaired.truth.begin();
    std::size_t end = 0;
    for (const Tie& tie : truth_.ties) {
      end += tie.rows;
      for (std::size_t spare = tie.rows - tie.places; next != unpaired.truth.end() && *next < end;
           ++next) {
        if (spare == 0) {
          missing.push_back(*next);
        } else {
          --spare;
        }
      }
    }
    return ListedRows("missing", truth_.data, missing) +
           (missing.empty() || unpaired.given.empty() ? "" : "; ") +
           ListedRows("extra", given_, unpaired.given);
  }

 private:
  bool Choose(std::size_t depth, const PairedKeys& keys) {
    if (depth == order_.size()) {
      tries_left_ -= std::min(tries_left_, order_.size());
      return PairRows(truth_.data, given_, chosen_, keys, tolerance_).given.empty();
    }
    const std::size_t column = order_[depth];
    std::set<std::uint64_t> tried;  // Of equal columns, one stands for all.
    for (const std::size_t other : options_[column]) {
      if (gave_up()) return false;
      if (taken_[other] || !tried.insert(offered_[other].identity).second) continue;
      --tries_left_;
      const PairedKeys longer =
          WithColumnMixedIn(keys, PairKeys(wanted_[column], offered_[other], tolerance_));
      if (!EveryKeyHasMatch(longer)) continue;
      chosen_[column] = other;
      taken_[other] = true;
      const bool found = Choose(depth + 1, longer);
      taken_[other] = false;
      if (found) return true;
    }
    return false;
  }

  void ChooseLikeliest() {
    std::vector<bool> taken(offered_.size());
    std::vector<bool> settled(wanted_.size());
    const auto choose_where = [&](const auto& fits) {
      for (std::size_t column = 0; column < wanted_.size(); ++column) {
        for (std::size_t other = 0; other < offered_.size() && !settled[column]; ++other) {
          if (taken[other] || !fits(column, other)) continue;
          chosen_[column] = other;
          taken[other] = settled[column] = true;
        }
      }
    };
    choose_where([&](auto a, auto b) { return wanted_[a].all_hashes == offered_[b].all_hashes; });
    choose_where([&](auto a, auto b) { return Overlap(wanted_[a], offered_[b]); });
    choose_where([&](auto a, auto b) { return truth_.data.columns[a] == given_.columns[b]; });
    choose_where([](auto /*a*/, auto /*b*/) { return true; });
  }

  // Whether they hold the same values, or most of a sample of one is in the other.
  bool Overlap(const HashedColumn& wanted, const HashedColumn& offered) const {
    if (wanted.hashes.size() == offered.hashes.size()) {
      return MayHoldSameValues(wanted, offered, tolerance_);
    }
    const bool fewer = offered.hashes.size() < wanted.hashes.size();
    const Hashes& shorter = fewer ? offered.hashes : wanted.hashes;
    const Hashes& longer = fewer ? wanted.hashes : offered.hashes;
    const auto sample = std::min<std::ptrdiff_t>(std::ssize(shorter), 5);
    return 2 * std::count_if(shorter.begin(), shorter.begin() + sample,
                             [&](std::uint64_t hash) {
                               return std::ranges::find(longer, hash) != longer.end();
                             }) >
           sample;
  }

  const Truth& truth_;
  const ResultSet& given_;
  Tolerance tolerance_;
  std::vector<HashedColumn> wanted_;
  std::vector<HashedColumn> offered_;
  std::vector<std::vector<std::size_t>> options_;
  std::vector<std::size_t> order_;  // The truth's columns, those with fewest options first.
  std::vector<std::size_t> chosen_;
  std::vector<bool> taken_;
  std::size_t tries_left_ = 1;
};

}  // namespace

Finding CompareResult(const Truth& truth, const ResultSet& given, Tolerance tolerance) {
  const auto rows = static_cast<std::int64_t>(truth.size());
  if (rows == 0 && given.rows.empty()) return {true, "both results are empty"};
  if (given.columns.size() < truth.data.columns.size()) {
    return {false,
            fmt::format("the result has {} and the truth has {}: {}",
                        Counted(std::ssize(given.columns), "column"), truth.data.columns.size(),
                        Excerpt(fmt::to_string(fmt::join(truth.data.columns, ", "))))};
  }
  ColumnSearch search(truth, given, tolerance);
  if (rows != std::ssize(given.rows)) {
    const std::string differences = search.Differences();
    return {false, fmt::format("the result has {} and the truth has {}{}{}",
                               Counted(std::ssize(given.rows), "row"), Grouped(rows),
                               differences.empty() ? "" : ": ", differences)};
  }
  if (search.Matches(truth.ties)) return {true, "the result matches the truth"};
  if (search.gave_up()) {
    return {false, "no matching choice of columns was found within the search limit"};
  }
  const bool ordered = truth.ties.size() > 1;
  const bool cut = truth.size() != truth.data.rows.size();
  const bool reordered = ordered && !cut && search.Matches({{truth.size(), truth.size()}});
  const std::string differences = reordered ? "" : search.Differences();
  return {false, differences.empty() ? "the rows are not in the truth's order" : differences};
}

}  // namespace gtest_ctx::accuracy
