// The text of each file that `challenge` writes. Names and values stay text in all of them.
#ifndef GTEST_CTX_CLI_CHALLENGE_RENDER_H_
#define GTEST_CTX_CLI_CHALLENGE_RENDER_H_

#include <filesystem>
#include <map>
#include <string>

#include "cli/challenge/draft.h"

namespace gtest_ctx::challenge {

inline constexpr const char* kSuiteFile = "suite.yaml";
inline constexpr const char* kCanariesFile = "canaries.sql";
inline constexpr const char* kInstructionsFile = "instructions.sql";

// By name, for `folder`.
std::map<std::string, std::string> FilesOf(const Draft& draft, const Suite& suite,
                                           const std::filesystem::path& folder);

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_RENDER_H_
