#include "stats/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gtest_ctx::stats {

Summary Summarize(std::span<const double> values) {
  Summary summary{.count = static_cast<int>(values.size())};
  double squares = 0;
  double seen = 0;
  for (const double value : values) {  // Welford's method: equal values give exactly 0.
    const double step = value - summary.mean;
    summary.mean += step / ++seen;
    squares += step * (value - summary.mean);
  }
  if (summary.count > 1) summary.deviation = std::sqrt(squares / (summary.count - 1));
  return summary;
}

std::optional<double> Median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

}  // namespace gtest_ctx::stats
