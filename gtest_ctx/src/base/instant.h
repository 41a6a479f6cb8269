// Points in time, always in UTC.
#ifndef GTEST_CTX_BASE_INSTANT_H_
#define GTEST_CTX_BASE_INSTANT_H_

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx {

// Reads "2026-09-15", "2026-09-15T12:00:00Z" or "2026-09-15 14:00+02:00". No zone means UTC.
std::optional<std::chrono::sys_seconds> ParseInstant(std::string_view text);

// "2026-09-15T12:00:00Z"
std::string FormatInstant(std::chrono::sys_seconds instant);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_INSTANT_H_
