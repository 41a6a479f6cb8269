// Making a tool call again, over other rows.
#ifndef GTEST_CTX_ASSESS_REPEATED_CALLS_H_
#define GTEST_CTX_ASSESS_REPEATED_CALLS_H_

#include <optional>
#include <string>

#include "db/copy.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"

namespace gtest_ctx::assess {

// These give the call's result, or nothing when it cannot be made alone, as when it needs a model.
std::optional<std::string> RepeatCall(const harness::EquippedArm& arm, const Database& database,
                                      const ToolCall& call, const std::string& subject);
// By another server, which is given a file with the selected rows. REQUIRES: IsGivenAFile.
std::optional<std::string> RepeatOverFile(const harness::EquippedArm& arm,
                                          const db::Selection& selection, const ToolCall& call,
                                          const std::string& subject);

// Whether the arm's tools are another program's, which reads our database with no wire between.
bool IsGivenAFile(const harness::EquippedArm& arm);

// Why a result is unchecked when emptying the tables that the policy omits changes it.
std::string DependsOnUnlisted(const audit::OwnRows& own_rows);

db::Selection AllRows(const harness::EquippedArm& arm);
db::Selection NoRows(const harness::EquippedArm& arm);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_REPEATED_CALLS_H_
