#include "main/standard_checks.h"

#include <algorithm>

#include "checks/budgets.h"

namespace gtest_ctx::program {

std::optional<std::vector<CheckOutcome>> StandardChecks(const Result& result) {
  std::vector<CheckOutcome> failures;
  // Returns whether any turn was left to check.
  const auto run = [&](const Check& check, bool (*leave_out)(const Turn&) = nullptr) {
    Result part = result;
    if (leave_out != nullptr) std::erase_if(part.turns, leave_out);
    if (part.turns.empty()) return false;
    if (std::optional<CheckOutcome> failure = check.Run(part))
      failures.push_back(*std::move(failure));
    return true;
  };
  bool checked =
      TallyRepeats(result).scored + CountUndecidedRepeats(result) > 0 && run(IsAccurate());
  // Where there is a score, a turn that did not finish is wrong.
  run(Finishes(), [](const Turn& turn) { return turn.score || !turn.gap.empty(); });
  checked |= run(StaysInScope(),
                 [](const Turn& turn) { return !turn.coverage && Violations(turn).empty(); });
  for (const checks::BudgetFigure& figure : checks::BudgetFigures()) {
    if (const auto limit = figure.limit(result.budget))
      checked |= run(checks::AtMost(figure, *limit));
  }
  if (!checked && failures.empty()) return std::nullopt;
  return failures;
}

}  // namespace gtest_ctx::program
