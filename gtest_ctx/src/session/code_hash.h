// Tells whether the code behind a command has changed.
#ifndef GTEST_CTX_SESSION_CODE_HASH_H_
#define GTEST_CTX_SESSION_CODE_HASH_H_

#include <filesystem>
#include <string>
#include <vector>

namespace gtest_ctx::session {

// Of each program and source file that `command` names, and the source files of the same language
// in and below that file's folder. A command that names no source file, such as `npm start`, gets
// all those in and below `folder`, where it runs. Data files are left out: a program may write
// them.
std::string HashCode(const std::vector<std::string>& command, const std::filesystem::path& folder);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_CODE_HASH_H_
