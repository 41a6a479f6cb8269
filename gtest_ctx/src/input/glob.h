#ifndef GTEST_CTX_INPUT_GLOB_H_
#define GTEST_CTX_INPUT_GLOB_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::input {

bool IsGlob(std::string_view text);

// A pattern that matches only `text`.
std::string GlobEscaped(std::string text);

// In version order, so that 2_x.sql comes before 10_x.sql whatever the locale.
std::vector<std::filesystem::path> Glob(const std::filesystem::path& folder,
                                        const std::string& pattern);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_GLOB_H_
