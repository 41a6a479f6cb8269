#include "gtest_ctx/result.h"

#include <algorithm>
#include <map>
#include <ostream>

#include "base/text.h"

namespace gtest_ctx {

namespace {

// From best to worst.
enum class RepeatOutcome { kRight, kUndecided, kWrong };

int CountRepeats(const Result& result, RepeatOutcome wanted) {
  std::map<int, RepeatOutcome> worst;
  for (const Turn& turn : result.turns) {
    if (!turn.score || (!turn.counts_for_accuracy() && !turn.is_undecided())) continue;
    RepeatOutcome& outcome = worst[turn.key.repeat];
    if (turn.is_undecided()) outcome = std::max(outcome, RepeatOutcome::kUndecided);
    if (turn.score->is_wrong()) outcome = RepeatOutcome::kWrong;
  }
  return static_cast<int>(
      std::ranges::count_if(worst, [&](const auto& repeat) { return repeat.second == wanted; }));
}

}  // namespace

Tally TallyRepeats(const Result& result) {
  const int correct = CountRepeats(result, RepeatOutcome::kRight);
  return {.correct = correct, .scored = correct + CountRepeats(result, RepeatOutcome::kWrong)};
}

int CountUndecidedRepeats(const Result& result) {
  return CountRepeats(result, RepeatOutcome::kUndecided);
}

void PrintTo(const Result& result, std::ostream* out) {
  *out << Printable(result.scenario) << '/' << result.arm;
  if (!result.where.file.empty()) *out << " (" << ToString(result.where) << ')';
}

}  // namespace gtest_ctx
