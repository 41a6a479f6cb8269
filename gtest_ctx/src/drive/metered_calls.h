// A turn's transcript, from what its agent and its model said to each other.
#ifndef GTEST_CTX_DRIVE_METERED_CALLS_H_
#define GTEST_CTX_DRIVE_METERED_CALLS_H_

#include <span>

#include "gtest_ctx/tool_spec.h"
#include "gtest_ctx/turn.h"
#include "harness/evidence.h"

namespace gtest_ctx::drive {

// Adds the model calls and the tool calls of the evidence's run, and sets what else the model was
// told. `declared` are the tools that the suite describes.
void RecordMeteredCalls(std::span<const ToolSpec> declared, std::span<const Turn> earlier,
                        Turn& turn, harness::Evidence& evidence);

// Adds the statements that declared tools were given. Where the agent was watched, it only ties
// those that were seen to their calls. Throws BadInput for a slip in a declaration.
void RecordToolStatements(std::span<const ToolSpec> declared, Turn& turn,
                          harness::Evidence& evidence);

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_METERED_CALLS_H_
