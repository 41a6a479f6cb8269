#ifndef GTEST_CTX_INPUT_TIMEOUT_H_
#define GTEST_CTX_INPUT_TIMEOUT_H_

#include <chrono>
#include <optional>

#include "gtest_ctx/config.h"

namespace gtest_ctx::input {

// Reads 500ms, 10s or 2min. Nothing when absent or mistaken.
std::optional<std::chrono::milliseconds> ReadTimeout(const Config& timeout);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_TIMEOUT_H_
