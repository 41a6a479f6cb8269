// The environment that points an agent's SDKs at the gateway.
#ifndef GTEST_CTX_GATEWAY_VARIABLES_H_
#define GTEST_CTX_GATEWAY_VARIABLES_H_

#include <array>
#include <string>

#include "base/process.h"

namespace gtest_ctx::gateway {

// Frameworks read these where the provider's own SDK reads the first.
inline constexpr std::array kOpenAiAddressVariables = {"OPENAI_BASE_URL", "OPENAI_API_BASE"};
inline constexpr std::array kAnthropicAddressVariables = {"ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL",
                                                          "ANTHROPIC_API_BASE"};

// `inherited` with the gateway's `address` as each base URL, and a dummy in place of each key.
Variables AgentEnvironment(Variables inherited, const std::string& address);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_VARIABLES_H_
