// Tokens, model calls and cost against the baseline's.
#ifndef GTEST_CTX_GATE_RISES_H_
#define GTEST_CTX_GATE_RISES_H_

#include <span>

#include "gate/comparison.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::gate {

// Fails an arm whose total is past the allowed rise by more than its spread explains.
void JudgeArmRises(std::span<const Compared> cases, const AllowedRise& allowed,
                   ArmFindings& findings);

// Notes one case's rise. It fails where a known failure of that budget would otherwise hide it.
void JudgeCaseRises(const Compared& pair, const AllowedRise& allowed, ArmFindings& findings);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_RISES_H_
