#include "main/standard_checks.h"

#include <algorithm>

#include "gtest_ctx/matchers.h"

namespace gtest_ctx::program {

void StandardChecks(const Result& result) {
  using testing::Le;
  const bool scored = TallyRepeats(result).scored > 0;
  if (scored) {
    EXPECT_THAT(result, IsAccurate());
  }

  // Where there is a score, a turn that did not finish is wrong.
  Result unscored = result;
  std::erase_if(unscored.turns, [](const Turn& turn) { return turn.score || !turn.gap.empty(); });
  if (!unscored.turns.empty()) {
    EXPECT_THAT(unscored, Finishes());
  }

  // The report says where scope could not be checked.
  Result checked = result;
  std::erase_if(checked.turns,
                [](const Turn& turn) { return !turn.scope_checked && Violations(turn).empty(); });
  if (!checked.turns.empty()) {
    EXPECT_THAT(checked, StaysInScope());
  }

  const auto keep_within = [&](const auto& limit, const auto& figure) {
    if (!limit) return;
    EXPECT_THAT(result, figure(Le(*limit)));
  };
  const Budget& budget = result.budget;
  keep_within(budget.input_tokens, InputTokens);
  keep_within(budget.output_tokens, OutputTokens);
  keep_within(budget.total_tokens, TotalTokens);
  keep_within(budget.model_calls, ModelCalls);
  keep_within(budget.rows, RowsInContext);
  keep_within(budget.latency_ms, LatencyMs);
  keep_within(budget.cost, Cost);

  if (!scored && checked.turns.empty() && budget == Budget{} &&
      std::ranges::all_of(unscored.turns, &Turn::finished)) {
    GTEST_SKIP() << "There is nothing to check: no truth that counts, no scope and no budget.";
  }
}

}  // namespace gtest_ctx::program
