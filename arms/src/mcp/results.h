#ifndef GTEST_CTX_ARMS_MCP_RESULTS_H_
#define GTEST_CTX_ARMS_MCP_RESULTS_H_

#include "gtest_ctx/tool.h"

namespace gtest_ctx::arms {

// What a model is shown of a result of tools/call. Content other than text is only named.
ToolResult ReadMcpResult(const Json& result);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_MCP_RESULTS_H_
