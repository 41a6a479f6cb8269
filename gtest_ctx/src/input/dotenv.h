// Settings and keys in a `.env` file.
#ifndef GTEST_CTX_INPUT_DOTENV_H_
#define GTEST_CTX_INPUT_DOTENV_H_

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace gtest_ctx::input {

// Reads NAME=value lines, with `export`, comments and quotes. The last of a name wins. Throws
// BadInput, listing the lines that it cannot read but never their text, which may be a secret.
std::map<std::string, std::string> ParseDotenv(std::string_view text, const std::string& file);

// Sets the file's variables, except those already set. Does nothing when there is no such file.
//
// REQUIRES: no other thread is using the environment.
void LoadDotenv(const std::filesystem::path& file);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_DOTENV_H_
