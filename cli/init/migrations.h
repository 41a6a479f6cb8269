// Folders of migrations, as globs that go on matching when one is added.
#ifndef GTEST_CTX_CLI_INIT_MIGRATIONS_H_
#define GTEST_CTX_CLI_INIT_MIGRATIONS_H_

#include <filesystem>
#include <string>
#include <vector>

namespace gtest_ctx::init {

// A line of `setup`.
struct SetupEntry {
  std::filesystem::path path;  // A file, or with a pattern the folder that it starts from.
  std::string pattern = {};

  std::vector<std::filesystem::path> Files() const;
};

// Each of `sources` is a file, a folder or a glob. Numbered files that are all that some glob
// matches, as after the shell expanded it, become that glob. Throws BadInput.
std::vector<SetupEntry> SetupEntriesFor(const std::vector<std::string>& sources);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_MIGRATIONS_H_
