// Finds DuckDB and loads it, once, when it is first needed.
#ifndef GTEST_CTX_SQL_DUCKDB_LIBRARY_H_
#define GTEST_CTX_SQL_DUCKDB_LIBRARY_H_

#include <string>

#include "sql/duckdb/api.h"

namespace gtest_ctx::sql::duckdb {

// Thread-safe. Throws BadInput, with the command that installs it.
const Api& Library();

// Calls `destroy`, unless the process is exiting. DuckDB's thread-local objects go before any
// static one of ours, and closing a database would then use freed memory.
void Release(Handle handle, void (*destroy)(Handle*));

std::string LibraryVersion();  // "2.0.1"

// Installs the tested version where Library() looks for it.
std::string InstallCommand();

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_LIBRARY_H_
