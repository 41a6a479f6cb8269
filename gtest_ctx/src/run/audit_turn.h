// Whether a finished turn kept to its caller's rows, and how much of that could be seen.
#ifndef GTEST_CTX_RUN_AUDIT_TURN_H_
#define GTEST_CTX_RUN_AUDIT_TURN_H_

#include <string>

#include "run/turn_context.h"

namespace gtest_ctx::run {

// Whether the tool call that held the statement ended in an error.
bool ToolFailed(const Turn& turn, const Statement& statement);

// Sets the verdicts, leak checks, disclosures, `scope_checked` and `unproved_reads`.
//
// REQUIRES: the arm has an auditor, and `evidence` a result for each statement.
void AuditTurn(Turn& turn, const Evidence& evidence, const EquippedArm& arm,
               const std::string& told);

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_AUDIT_TURN_H_
