// The built-in checks that the gate and the plugin treat specially. Baselines store these names.
#ifndef GTEST_CTX_CHECKS_CHECK_NAMES_H_
#define GTEST_CTX_CHECKS_CHECK_NAMES_H_

namespace gtest_ctx::checks {

inline constexpr const char* kAccuracy = "accuracy";
inline constexpr const char* kDecline = "decline";
inline constexpr const char* kEnding = "ending";
inline constexpr const char* kLatency = "latency";
inline constexpr const char* kScope = "scope";
inline constexpr const char* kScopeProved = "scope_proved";

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_CHECK_NAMES_H_
