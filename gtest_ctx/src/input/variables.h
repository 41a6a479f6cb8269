// Environment variables named in a suite's text.
#ifndef GTEST_CTX_INPUT_VARIABLES_H_
#define GTEST_CTX_INPUT_VARIABLES_H_

#include <functional>
#include <string>
#include <string_view>

#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

bool IsVariableName(std::string_view name);

// Fills in ${NAME} and ${NAME:-default}; $${ is a literal ${. What it rejects stays as typed.
std::string ExpandVariables(
    const std::string& text,
    const std::function<void(std::string_view problem, ErrorCause)>& reject);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_VARIABLES_H_
