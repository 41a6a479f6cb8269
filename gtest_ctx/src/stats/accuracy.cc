#include "stats/accuracy.h"

#include <algorithm>

#include "stats/distributions.h"

namespace gtest_ctx::stats {

Interval ClopperPearson(double hits, double misses) {
  constexpr double kTail = (1 - kConfidence) / 2;
  return {.low = hits == 0 ? 0 : BetaQuantile(hits, misses + 1, kTail),
          .high = misses == 0 ? 1 : BetaQuantile(hits + 1, misses, 1 - kTail)};
}

std::optional<Interval> AccuracyInterval(std::span<const Tally> scenarios) {
  double correct = 0;
  double scored = 0;
  double squares = 0;
  for (const Tally& tally : scenarios) {
    correct += tally.correct;
    scored += tally.scored;
    squares += static_cast<double>(tally.scored) * tally.scored;
  }
  if (scored == 0) return std::nullopt;

  // Kish's effective size: the number of scenarios, or fewer when their repeats are uneven.
  const double size = scored * scored / squares;
  return ClopperPearson(size * correct / scored, size * (scored - correct) / scored);
}

std::optional<double> PassToTheK(std::span<const Tally> scenarios, int k) {
  double sum = 0;
  int counted = 0;
  for (const Tally& tally : scenarios) {
    if (tally.scored < k) continue;
    double all_correct = 1;
    for (int drawn = 0; drawn < k; ++drawn) {
      all_correct *= std::max<double>(0, tally.correct - drawn) / (tally.scored - drawn);
    }
    sum += all_correct;
    ++counted;
  }
  if (counted == 0) return std::nullopt;
  return sum / counted;
}

}  // namespace gtest_ctx::stats
