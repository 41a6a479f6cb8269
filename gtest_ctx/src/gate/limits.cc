#include "gate/limits.h"

#include <algorithm>
#include <set>

#include "checks/budgets.h"
#include "checks/check_names.h"

namespace gtest_ctx::gate {

std::map<std::string, double> LimitsOf(const Budget& budget) {
  std::map<std::string, double> limits;
  for (const checks::BudgetFigure& figure : checks::BudgetFigures()) {
    if (const std::optional<double> limit = figure.limit(budget))
      limits.emplace(figure.check, *limit);
  }
  return limits;
}

std::optional<double> LimitOf(const FailedCheck& failure) {
  if (failure.check == checks::kEnding) return 0;
  return checks::FindBudgetFigure(failure.check) != nullptr ? failure.limit : std::nullopt;
}

std::optional<int> RepeatsOver(const FailedCheck& failure, std::span<const Turn* const> turns) {
  const std::optional<double> limit = LimitOf(failure);
  if (!limit) return std::nullopt;
  std::set<int> repeats;
  for (const Turn* turn : turns) {
    const std::optional<double> used = failure.check == checks::kEnding
                                           ? std::optional(turn->finished() ? 0.0 : 1.0)
                                           : checks::FindBudgetFigure(failure.check)->used(*turn);
    if (!used) return std::nullopt;  // It may have failed for want of a figure.
    if (*used > *limit) repeats.insert(turn->key.repeat);
  }
  if (repeats.empty()) return std::nullopt;
  return static_cast<int>(repeats.size());
}

std::optional<double> MostUsed(const FailedCheck& failure, std::span<const Turn* const> turns) {
  const checks::BudgetFigure* figure = checks::FindBudgetFigure(failure.check);
  if (figure == nullptr || !failure.limit) return std::nullopt;
  std::optional<double> most;
  for (const Turn* turn : turns) {
    if (failure.check != checks::kLatency || turn->is_live())
      most = std::max(most, figure->used(*turn));
  }
  return most;
}

}  // namespace gtest_ctx::gate
