// The difference between two arms, over the scenarios that both were measured on.
#ifndef GTEST_CTX_STATS_PAIRED_H_
#define GTEST_CTX_STATS_PAIRED_H_

#include <optional>
#include <span>

#include "stats/interval.h"

namespace gtest_ctx::stats {

// One scenario's figure under each arm, averaged over its repeats.
struct Pair {
  double first = 0;
  double second = 0;
};

struct Difference {
  int pairs = 0;
  double mean = 0;                        // Of first - second.
  std::optional<Interval> interval = {};  // Nothing for fewer than two pairs.

  // Whether the sample shows which arm's figure is higher. That takes at least six scenarios on
  // which they differ.
  bool separates() const { return interval && !interval->contains(0); }
};

// For tokens, latency and the like: the paired t interval. A few skewed or equal differences can
// fool it, so it is stretched to zero whenever the exact sign-flip test cannot rule zero out.
Difference PairedDifference(std::span<const Pair> scenarios);

// For shares from 0 to 1, such as accuracy. As above, with one pseudo-observation added in each
// arm's favour (Bonett and Price's adjustment), so that arms that happen to agree do not get an
// interval of zero width.
Difference PairedShareDifference(std::span<const Pair> scenarios);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_PAIRED_H_
