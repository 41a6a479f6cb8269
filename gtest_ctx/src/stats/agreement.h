// How a scorer's verdicts compare with labels that are taken to be true.
#ifndef GTEST_CTX_STATS_AGREEMENT_H_
#define GTEST_CTX_STATS_AGREEMENT_H_

#include <optional>

#include "stats/interval.h"

namespace gtest_ctx::stats {

struct Agreement {
  int true_passes = 0;
  int false_passes = 0;
  int true_failures = 0;
  int false_failures = 0;

  void Add(bool verdict, bool label);
  int labelled_right() const { return true_passes + false_failures; }
  int labelled_wrong() const { return true_failures + false_passes; }
  int total() const { return labelled_right() + labelled_wrong(); }

  // Cohen's: 1 for full agreement, and 0 for no more than chance gives. Nothing unless some labels
  // say right and some say wrong.
  std::optional<double> Kappa() const;

  friend bool operator==(const Agreement&, const Agreement&) = default;
};

// Clopper-Pearson, for the rate behind `count` of `of`. Nothing when `of` is 0.
std::optional<Interval> RateInterval(int count, int of);

}  // namespace gtest_ctx::stats

#endif  // GTEST_CTX_STATS_AGREEMENT_H_
