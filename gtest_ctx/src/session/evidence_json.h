// An agent's evidence as JSON, so that a turn which was paid for can be assessed by a later run.
#ifndef GTEST_CTX_SESSION_EVIDENCE_JSON_H_
#define GTEST_CTX_SESSION_EVIDENCE_JSON_H_

#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/turn.h"
#include "harness/evidence.h"

namespace gtest_ctx::session {

Json AgentEvidenceToJson(const harness::Evidence& evidence);

// `turn` gives the statements' text. Throws store::Malformed.
harness::Evidence AgentEvidenceFromJson(const Json& json, const Turn& turn);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_EVIDENCE_JSON_H_
