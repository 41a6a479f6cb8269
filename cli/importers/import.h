// Turns a benchmark's questions into suites, one for each database.
#ifndef GTEST_CTX_CLI_IMPORTERS_IMPORT_H_
#define GTEST_CTX_CLI_IMPORTERS_IMPORT_H_

#include <chrono>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

#include "gtest_ctx/database.h"

namespace gtest_ctx::importers {

struct ImportOptions {
  std::filesystem::path questions = {};
  std::filesystem::path out = {};
  // A folder of databases, or one file or URL for every question. Empty to look beside `questions`.
  std::string database = {};
  std::optional<Engine> engine = {};  // That the questions are for.
  std::chrono::sys_seconds clock = {};
};

// Runs every gold, writes OUT/NAME/suite.yaml with those that work, and says on `log` what it wrote
// and what it skipped. Throws BadInput, having written nothing, when a suite is there already or no
// question can be imported.
void Import(const ImportOptions& options, std::ostream& log);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_IMPORT_H_
