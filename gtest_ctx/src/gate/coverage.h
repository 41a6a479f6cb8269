// A check that has stopped looking must not pass for one that found nothing.
#ifndef GTEST_CTX_GATE_COVERAGE_H_
#define GTEST_CTX_GATE_COVERAGE_H_

#include <span>
#include <string>

#include "gate/comparison.h"

namespace gtest_ctx::gate {

// Leaves the arm undecided where the baseline had scope checked or usage reported, and this run has
// not. Edited scenarios count too: taking away a suite's scope edits them all.
void JudgeCoverage(const Baseline& baseline, const std::string& arm,
                   std::span<const Observation> cases, ArmFindings& findings);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_COVERAGE_H_
