#include "gtest_ctx/result.h"

#include <map>
#include <ostream>

#include "base/text.h"

namespace gtest_ctx {

Tally TallyRepeats(const Result& result) {
  std::map<int, bool> is_right;
  for (const Turn& turn : result.turns) {
    if (!turn.score || !turn.counts_for_accuracy()) continue;
    is_right.try_emplace(turn.key.repeat, true).first->second &= turn.score->correct();
  }
  Tally tally{.scored = static_cast<int>(is_right.size())};
  for (const auto& [repeat, right] : is_right) tally.correct += right ? 1 : 0;
  return tally;
}

void PrintTo(const Result& result, std::ostream* out) {
  *out << Printable(result.scenario) << '/' << result.arm;
  if (!result.where.file.empty()) *out << " (" << ToString(result.where) << ')';
}

}  // namespace gtest_ctx
