// A dump names roles without saying what they may do, so the loader makes plain ones.
#ifndef GTEST_CTX_TYPES_ASSUMED_ROLE_H_
#define GTEST_CTX_TYPES_ASSUMED_ROLE_H_

#include <string_view>

namespace gtest_ctx {

// Each such role has this setting, which tells the scope judge that its rights are a guess.
inline constexpr std::string_view kAssumedRoleSetting = "gtest_ctx.assumed_role";

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_ASSUMED_ROLE_H_
