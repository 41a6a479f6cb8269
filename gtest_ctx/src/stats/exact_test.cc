#include "stats/exact_test.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "stats/distributions.h"

namespace gtest_ctx::stats {
namespace {

// The fewest correct repeats that could fall `after`, given the stratum's totals.
int Fewest(const Stratum& stratum) {
  return std::max(0, stratum.before.correct + stratum.after.correct - stratum.before.scored);
}

// The chance of that many, of one more, and so on.
std::vector<double> Chances(const Stratum& stratum) {
  const int correct = stratum.before.correct + stratum.after.correct;
  const int most = std::min(correct, stratum.after.scored);
  if (Fewest(stratum) == most) return {1};
  std::vector<double> chances;
  for (int hits = Fewest(stratum); hits <= most; ++hits) {
    chances.push_back(HypergeometricMass(stratum.before.scored + stratum.after.scored, correct,
                                         stratum.after.scored, hits));
  }
  return chances;
}

}  // namespace

double DropPValue(std::span<const Stratum> strata) {
  std::size_t observed = 0;
  for (const Stratum& stratum : strata) observed += stratum.after.correct - Fewest(stratum);

  std::vector<double> tail = {1};  // The distribution of the sum so far, up to `observed`.
  for (const Stratum& stratum : strata) {
    const std::vector<double> chances = Chances(stratum);
    if (chances.size() == 1) continue;
    std::vector<double> next(std::min(observed + 1, tail.size() + chances.size() - 1));
    for (std::size_t i = 0; i < tail.size(); ++i) {
      for (std::size_t j = 0; j < chances.size() && i + j < next.size(); ++j) {
        next[i + j] += tail[i] * chances[j];
      }
    }
    tail = std::move(next);
  }
  return std::min(1.0, std::accumulate(tail.begin(), tail.end(), 0.0));
}

}  // namespace gtest_ctx::stats
