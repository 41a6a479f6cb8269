// Judges and scores a turn, once its latency clock has stopped.
#ifndef GTEST_CTX_ASSESS_ASSESSOR_H_
#define GTEST_CTX_ASSESS_ASSESSOR_H_

#include "accuracy/scoring.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"
#include "harness/probe.h"

namespace gtest_ctx::assess {

struct Assessor {
  const harness::EquippedArm& arm;
  const harness::ProbeResult* probe;  // Null for an arm that makes no claim.
  harness::RunAgain run_again;

  // `key` is null when there is nothing to score. Throws Outage when the database is lost.
  void Assess(Turn& turn, harness::Evidence evidence, const accuracy::AnswerKey* key) const;
};

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_ASSESSOR_H_
