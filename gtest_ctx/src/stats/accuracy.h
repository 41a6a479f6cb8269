// Accuracy over scenarios that were each asked several times. One Tally is one scenario's repeats.
#ifndef GTEST_CTX_STATS_ACCURACY_H_
#define GTEST_CTX_STATS_ACCURACY_H_

#include <optional>
#include <span>

#include "gtest_ctx/result.h"
#include "stats/interval.h"

namespace gtest_ctx::stats {

// For the rate behind `hits` and `misses` in independent trials. REQUIRES: there was one.
Interval ClopperPearson(double hits, double misses);

// For the share of all repeats that are correct, on scenarios like these. Nothing when none was
// scored.
//
// Repeats of one scenario tend to agree, and a small sample cannot show how much. So this is the
// Clopper-Pearson interval with each scenario as one observation: more scenarios narrow it, more
// repeats do not.
std::optional<Interval> AccuracyInterval(std::span<const Tally> scenarios);

// pass^k: the chance that k repeats of a scenario are all correct, estimated without bias and
// averaged over the scenarios with at least k repeats. Nothing when there is none.
std::optional<double> PassToTheK(std::span<const Tally> scenarios, int k);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_ACCURACY_H_
