// A gate that had nothing to compare with must not pass for one that found nothing worse.
#ifndef GTEST_CTX_GATE_COMPARABILITY_H_
#define GTEST_CTX_GATE_COMPARABILITY_H_

#include <span>

#include "gate/comparison.h"

namespace gtest_ctx::gate {

// Leaves the arm undecided when the baseline no longer describes it, or has too few repeats of a
// live case. `compared` are the arm's cases that the baseline holds.
void JudgeComparability(const Baseline& baseline, const store::Plan& plan,
                        const store::PlannedArm& arm, std::span<const Compared> compared,
                        ArmFindings& findings);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_COMPARABILITY_H_
