// The leak check for an agent whose statements cannot be seen: it is run again on the caller's rows
// alone, with its model's replies replayed, and must say just what it said before.
#ifndef GTEST_CTX_ASSESS_SECOND_RUN_H_
#define GTEST_CTX_ASSESS_SECOND_RUN_H_

#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::assess {

// Adds a disclosure if it says anything else. The read's source is kSilence when an emptied copy
// changes nothing either, so that it may have read another database.
//
// REQUIRES: the arm has an auditor, and its database is a file.
Coverage::Read AssessBySecondRun(Turn& turn, harness::AgentRun first,
                                 const harness::EquippedArm& arm,
                                 const harness::RunAgain& run_again);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_SECOND_RUN_H_
