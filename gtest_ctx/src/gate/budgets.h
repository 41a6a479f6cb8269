// Budgets that a live model has broken more often than in the baseline.
#ifndef GTEST_CTX_GATE_BUDGETS_H_
#define GTEST_CTX_GATE_BUDGETS_H_

#include <span>

#include "gate/comparison.h"

namespace gtest_ctx::gate {

// Whether the case, or one of its questions, always kept within this limit in the baseline, and
// every repeat now breaks it.
bool IsBrokenOutright(const Compared& pair, const FailedCheck& failure);

// For each kind of budget, the exact test over an arm's live cases on the repeats that kept it.
void JudgeBudgets(std::span<const Compared> cases, ArmFindings& findings);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_BUDGETS_H_
