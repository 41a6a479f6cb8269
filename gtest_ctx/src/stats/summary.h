// A sample in a few numbers.
#ifndef GTEST_CTX_STATS_SUMMARY_H_
#define GTEST_CTX_STATS_SUMMARY_H_

#include <optional>
#include <span>
#include <vector>

namespace gtest_ctx::stats {

struct Summary {
  int count = 0;
  double mean = 0;
  double deviation = 0;  // The sample standard deviation; 0 for fewer than two values.
};

Summary Summarize(std::span<const double> values);

// Nothing for no values.
std::optional<double> Median(std::vector<double> values);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_SUMMARY_H_
