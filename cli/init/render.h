// The text of each file that `init` writes. Names and values stay text in all of them.
#ifndef GTEST_CTX_CLI_INIT_RENDER_H_
#define GTEST_CTX_CLI_INIT_RENDER_H_

#include <filesystem>
#include <string>

#include "cli/init/draft.h"

namespace gtest_ctx::init {

inline constexpr const char* kRecordingFolder = "recording";

// Paths are written relative to `folder`.
std::string SuiteText(const Draft& draft, const std::filesystem::path& folder);
std::string EntitiesText(const Draft& draft);
std::string ScriptText(const Draft& draft);
std::string CMakeText(const Draft& draft);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_RENDER_H_
