// Whether success rates have dropped, without assuming that scenarios are alike.
#ifndef GTEST_CTX_STATS_EXACT_TEST_H_
#define GTEST_CTX_STATS_EXACT_TEST_H_

#include <span>

#include "gtest_ctx/result.h"

namespace gtest_ctx::stats {

// One scenario, then and now.
struct Stratum {
  Tally before;
  Tally after;
};

// The chance of so few correct repeats `after`, or fewer, if no scenario's rate had changed. It is
// Fisher's one-sided exact test, summed over strata (the exact Cochran-Mantel-Haenszel test).
double DropPValue(std::span<const Stratum> strata);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_EXACT_TEST_H_
