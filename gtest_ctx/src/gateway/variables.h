// The environment that points an agent's SDKs at the gateway.
#ifndef GTEST_CTX_GATEWAY_VARIABLES_H_
#define GTEST_CTX_GATEWAY_VARIABLES_H_

#include <string>

#include "base/process.h"

namespace gtest_ctx::gateway {

// `inherited` with the gateway's `address` as each base URL, and a dummy in place of each key.
Variables AgentEnvironment(Variables inherited, const std::string& address);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_VARIABLES_H_
