// Makes a private DuckDB database.
#ifndef GTEST_CTX_DB_DUCKDB_SETUP_H_
#define GTEST_CTX_DB_DUCKDB_SETUP_H_

#include <filesystem>
#include <string>
#include <vector>

#include "db/source.h"

namespace gtest_ctx::db::duckdb {

struct SetupRecord {
  std::string digest;  // Of the setup files, and the data files that they name.
  std::vector<std::string> notes;
};

// Throws BadInput with the file and line.
SetupRecord SetUp(const DatabaseSpec& spec, const SourceOptions& options,
                  const std::filesystem::path& database);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_SETUP_H_
