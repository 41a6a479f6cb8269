// Finds DuckDB and loads it, once, when it is first needed.
#ifndef GTEST_CTX_SQL_DUCKDB_LIBRARY_H_
#define GTEST_CTX_SQL_DUCKDB_LIBRARY_H_

#include <string>

#include "sql/duckdb/api.h"

namespace gtest_ctx::sql::duckdb {

// Thread-safe. Throws BadInput, with the command that installs it.
const Api& Library();

std::string LibraryVersion();  // "2.0.1"

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_LIBRARY_H_
