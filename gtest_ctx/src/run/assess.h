// Judges and scores a turn, once its latency clock has stopped.
#ifndef GTEST_CTX_RUN_ASSESS_H_
#define GTEST_CTX_RUN_ASSESS_H_

#include <string>

#include "accuracy/scoring.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/turn.h"
#include "run/equipped_arm.h"
#include "run/turn_context.h"

namespace gtest_ctx::run {

// `told` is what the brief and the user have said, which is no disclosure. `key` is null for a
// question that has no truth. Throws Outage when the database is lost.
void Assess(Turn& turn, Evidence& evidence, const Suite& suite, const EquippedArm& arm,
            const accuracy::AnswerKey* key, const std::string& told);

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_ASSESS_H_
