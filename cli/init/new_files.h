// Writes files that must not exist yet: all of them or none.
#ifndef GTEST_CTX_CLI_INIT_NEW_FILES_H_
#define GTEST_CTX_CLI_INIT_NEW_FILES_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gtest_ctx::init {

// How a file written in `folder` should name `file`: by a relative path, so that both can move
// together, unless they share no folder but the root.
std::string PathFrom(const std::filesystem::path& folder, const std::filesystem::path& file);

// Throws BadInput when one of the names is taken in `folder`, or that is no folder.
void RequireFree(const std::filesystem::path& folder, const std::vector<std::string>& names);

// `files` maps each name to its contents. Creates the folder if it must. Throws BadInput, after
// removing all that it made.
void CreateFiles(const std::filesystem::path& folder,
                 const std::map<std::string, std::string>& files);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_NEW_FILES_H_
