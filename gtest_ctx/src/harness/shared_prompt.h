// What every arm is given alike: the system prompt and the session tools.
#ifndef GTEST_CTX_HARNESS_SHARED_PROMPT_H_
#define GTEST_CTX_HARNESS_SHARED_PROMPT_H_

#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/suite.h"
#include "gtest_ctx/tool.h"

namespace gtest_ctx::harness {

inline constexpr std::string_view kDeclineTool = "decline";

// Nothing but `tool_block`, which comes last, depends on the arm.
std::string SystemPrompt(const Suite& suite, const std::string& subject,
                         std::string_view tool_block);

// Who is signed in, what time it is, and the way to decline.
std::vector<Tool> SessionTools();

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_SHARED_PROMPT_H_
