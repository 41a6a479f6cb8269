// Writes files that must not exist yet: all of them or none.
#ifndef GTEST_CTX_CLI_INIT_NEW_FILES_H_
#define GTEST_CTX_CLI_INIT_NEW_FILES_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gtest_ctx::init {

// Throws BadInput when one of the names is taken in `folder`, or that is no folder.
void RequireFree(const std::filesystem::path& folder, const std::vector<std::string>& names);

// Takes names to contents, and creates the folder. Throws BadInput, after removing all that it
// made.
void CreateFiles(const std::filesystem::path& folder,
                 const std::map<std::string, std::string>& files);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_NEW_FILES_H_
