// Tells what kind of database the words on the command line name.
#ifndef GTEST_CTX_CLI_INIT_SOURCE_H_
#define GTEST_CTX_CLI_INIT_SOURCE_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/init/migrations.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::init {

struct Sources {
  DatabaseSpec database;
  std::vector<SetupEntry> setup = {};  // What its setup files were found by.
};

// `sources` is one URL, one database file, or SQL files, folders and globs in the order that they
// load. Throws BadInput, which never quotes a URL.
Sources ReadSources(const std::vector<std::string>& sources, std::optional<Engine> engine);

// Whether a suite must take the URL from DATABASE_URL: it holds a password, or came from there.
bool BelongsInVariable(const std::string& url);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_SOURCE_H_
