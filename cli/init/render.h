// The text of each file that `init` writes. Names and values stay text in all of them.
#ifndef GTEST_CTX_CLI_INIT_RENDER_H_
#define GTEST_CTX_CLI_INIT_RENDER_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "cli/init/draft.h"

namespace gtest_ctx::init {

inline constexpr const char* kRecordingFolder = "recording";

// For a key whose value has its variables filled in.
std::string ScalarWithoutVariables(std::string_view text);
// Relative, so that both can move together, unless they share no folder but the root.
std::string PathFrom(const std::filesystem::path& folder, const std::filesystem::path& file);

// Paths are written relative to `folder`.
std::string SuiteText(const Draft& draft, const std::filesystem::path& folder);
std::string EntitiesText(const Draft& draft);
std::string ScriptText(const Draft& draft);
std::string CMakeText(const Draft& draft);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_RENDER_H_
