#include "stats/paired.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "stats/distributions.h"
#include "stats/summary.h"

namespace gtest_ctx::stats {
namespace {

// With more differences than this, the t interval needs no help.
constexpr std::size_t kMostToEnumerate = 16;

std::vector<double> Differences(std::span<const Pair> scenarios) {
  std::vector<double> differences;
  for (const Pair& pair : scenarios) differences.push_back(pair.first - pair.second);
  return differences;
}

Interval StudentInterval(std::span<const double> values) {
  const Summary summary = Summarize(values);
  const double margin = StudentQuantile(summary.count - 1, (1 + kConfidence) / 2) *
                        summary.deviation / std::sqrt(summary.count);
  return {summary.mean - margin, summary.mean + margin};
}

// Whether swapping the arms in some scenarios often gives a total as far from zero.
bool CouldBeChance(std::vector<double> differences) {
  std::erase(differences, 0.0);
  if (differences.size() > kMostToEnumerate) return false;
  std::vector<double> totals = {0};  // The first is the observed one.
  for (const double difference : differences) {
    for (std::size_t i = 0, size = totals.size(); i < size; ++i) {
      totals.push_back(totals[i] - difference);
      totals[i] += difference;
    }
  }
  const double observed = std::abs(totals.front()) * (1 - 1e-9);  // Rounding must not break ties.
  const auto as_far =
      std::ranges::count_if(totals, [&](double total) { return std::abs(total) >= observed; });
  return static_cast<double>(as_far) > (1 - kConfidence) * static_cast<double>(totals.size());
}

Difference Estimate(std::span<const Pair> scenarios,
                    const std::vector<double>& pseudo_observations) {
  const std::vector<double> differences = Differences(scenarios);
  const Summary summary = Summarize(differences);
  Difference result{.pairs = summary.count, .mean = summary.mean};
  if (result.pairs < 2) return result;

  std::vector<double> sample = differences;
  sample.insert(sample.end(), pseudo_observations.begin(), pseudo_observations.end());
  Interval interval = StudentInterval(sample);
  if (!interval.contains(0) && CouldBeChance(differences)) {
    interval = {std::min(interval.low, 0.0), std::max(interval.high, 0.0)};
  }
  result.interval = interval;
  return result;
}

}  // namespace

Difference PairedDifference(std::span<const Pair> scenarios) { return Estimate(scenarios, {}); }

Difference PairedShareDifference(std::span<const Pair> scenarios) {
  Difference result = Estimate(scenarios, {-1, 1});
  if (result.interval) {
    result.interval = {std::max(result.interval->low, -1.0), std::min(result.interval->high, 1.0)};
  }
  return result;
}

}  // namespace gtest_ctx::stats
