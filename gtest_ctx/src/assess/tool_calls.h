// Settles the tool calls that read data with no statement of the model's to judge.
#ifndef GTEST_CTX_ASSESS_TOOL_CALLS_H_
#define GTEST_CTX_ASSESS_TOOL_CALLS_H_

#include <vector>

#include "gtest_ctx/turn.h"
#include "harness/evidence.h"
#include "harness/probe.h"

namespace gtest_ctx::assess {

// A read for each such call. One that only the search can settle is returned as searched. Adds a
// disclosure for a call whose result depends on other subjects' rows.
std::vector<Coverage::Read> AssessToolCalls(Turn& turn, const harness::Evidence& evidence,
                                            const harness::EquippedArm& arm,
                                            const harness::ProbeResult* probe);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_TOOL_CALLS_H_
