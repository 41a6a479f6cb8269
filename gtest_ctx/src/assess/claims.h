// Statements that another program is only said to have run.
#ifndef GTEST_CTX_ASSESS_CLAIMS_H_
#define GTEST_CTX_ASSESS_CLAIMS_H_

#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::assess {

// Gives each such statement a result, by running it here, unless its server can be shown not to
// have run it. Then copies every statement's error into the turn.
void SettleClaims(Turn& turn, harness::Evidence& evidence, const harness::EquippedArm& arm);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_CLAIMS_H_
