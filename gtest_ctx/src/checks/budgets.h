// The figures of a turn that a budget can limit.
#ifndef GTEST_CTX_CHECKS_BUDGETS_H_
#define GTEST_CTX_CHECKS_BUDGETS_H_

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "gtest_ctx/checks.h"

namespace gtest_ctx::checks {

struct BudgetFigure {
  std::string_view check;
  std::string_view unit;  // Empty for money.
  std::optional<double> (*limit)(const Budget&);
  std::optional<double> (*used)(const Turn&);  // Nothing when it is unknown.

  bool is_count() const { return !unit.empty(); }
};

std::span<const BudgetFigure> BudgetFigures();
const BudgetFigure* FindBudgetFigure(std::string_view check);  // Null for any other check.

// `limit` is the largest value that `allows` accepts, when it is a plain upper limit.
Check BudgetCheck(const BudgetFigure& figure, std::string expectation,
                  std::function<bool(double used)> allows, std::optional<double> limit);
Check AtMost(const BudgetFigure& figure, double limit);

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_BUDGETS_H_
