#include "accuracy/columns.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

namespace gtest_ctx::accuracy {

std::vector<HashedColumn> HashColumns(const ResultSet& result, Tolerance tolerance) {
  std::vector<HashedColumn> columns(result.columns.size());
  for (HashedColumn& column : columns) {
    column.hashes.reserve(result.rows.size());
    column.numbers.reserve(result.rows.size());
  }
  for (const Row& row : result.rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      HashedColumn& column = columns[i];
      const std::uint64_t hash = HashValue(row[i]);
      const std::optional<double> number = Measure(row[i]);
      column.hashes.push_back(hash);
      column.numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
      column.inexact = column.inexact || IsInexact(row[i], tolerance);
      column.identity = Mix(column.identity, hash);
      column.all_hashes += hash;
      column.other_hashes += number ? 0 : hash;
      column.sum += number.value_or(0);
      column.absolute_sum += std::abs(number.value_or(0));
    }
  }
  return columns;
}

bool MayHoldSameValues(const HashedColumn& truth, const HashedColumn& given, Tolerance tolerance) {
  if (truth.all_hashes == given.all_hashes) return true;
  if ((!truth.inexact && !given.inexact) || truth.other_hashes != given.other_hashes) return false;
  constexpr double kRoundingError = 1e-9;
  const double slack =
      (tolerance.value_or(kDefaultTolerance) + kRoundingError) * truth.absolute_sum;
  return !std::isfinite(slack) || std::abs(truth.sum - given.sum) <= slack;
}

PairedKeys PairKeys(const HashedColumn& truth, const HashedColumn& given, Tolerance tolerance) {
  PairedKeys keys{truth.hashes, given.hashes};
  if (!truth.inexact && !given.inexact) return keys;

  // Nearness is not transitive, so each chain of near numbers gets one key.
  std::vector<std::pair<double, std::uint64_t*>> numbers;
  numbers.reserve(keys.truth.size() + keys.given.size());
  const auto collect = [&](const HashedColumn& column, Hashes& hashes) {
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      if (!std::isnan(column.numbers[row])) numbers.emplace_back(column.numbers[row], &hashes[row]);
    }
  };
  collect(truth, keys.truth);
  collect(given, keys.given);
  std::ranges::sort(numbers, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::uint64_t chain = 0;
  double previous = 0;
  for (const auto& [number, key] : numbers) {
    const double size = std::max(std::abs(number), std::abs(previous));
    if (number - previous > tolerance.value_or(kDefaultTolerance) * size) ++chain;
    *key = chain;
    previous = number;
  }
  return keys;
}

}  // namespace gtest_ctx::accuracy
