#include "stats/accuracy.h"

#include <algorithm>

#include "stats/distributions.h"

namespace gtest_ctx::stats {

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
  const double right = size * correct / scored;
  const double wrong = size * (scored - correct) / scored;
  constexpr double kTail = (1 - kConfidence) / 2;
  return Interval{.low = right == 0 ? 0 : BetaQuantile(right, wrong + 1, kTail),
                  .high = wrong == 0 ? 1 : BetaQuantile(right + 1, wrong, 1 - kTail)};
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
