#ifndef GTEST_CTX_STATS_INTERVAL_H_
#define GTEST_CTX_STATS_INTERVAL_H_

namespace gtest_ctx::stats {

// Every interval is two-sided, at this level.
inline constexpr double kConfidence = 0.95;

struct Interval {
  double low = 0;
  double high = 0;

  bool contains(double value) const { return low <= value && value <= high; }
};

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_INTERVAL_H_
