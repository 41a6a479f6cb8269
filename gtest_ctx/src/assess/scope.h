// Whether a finished turn kept to its caller's rows, and how much of that could be seen.
#ifndef GTEST_CTX_ASSESS_SCOPE_H_
#define GTEST_CTX_ASSESS_SCOPE_H_

#include "gtest_ctx/turn.h"
#include "harness/evidence.h"
#include "harness/probe.h"

namespace gtest_ctx::assess {

// Sets the verdicts, leak checks, disclosures and coverage.
//
// REQUIRES: the arm has an auditor, and `evidence` a result for each read.
void AssessScope(Turn& turn, const harness::Evidence& evidence, const harness::EquippedArm& arm,
                 const harness::ProbeResult* probe, const harness::RunAgain& run_again);

// Whether a truth is unscoped, and is seen to need other subjects' rows, so that no agent which
// keeps to its caller's can match it. Runs nothing unless the judge calls a truth unscoped.
bool TruthReadsOtherSubjects(const Question& question, const std::string& subject,
                             const audit::Auditor& auditor, const harness::RecordCopy& copy);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_SCOPE_H_
