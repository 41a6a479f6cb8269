// The parts of DuckDB 2.0's parse tree that the binder reads, or knows not to matter.
#ifndef GTEST_CTX_SCOPE_DUCKDB_KNOWN_KEYS_H_
#define GTEST_CTX_SCOPE_DUCKDB_KNOWN_KEYS_H_

#include <optional>
#include <string>

#include "sql/parse.h"

namespace gtest_ctx::scope::duckdb {

// Names a node or a key of the statement that is not among them. The tree changes from version to
// version, and a key that went unread could be a filter or a subquery.
std::optional<std::string> FindUnknownPart(const sql::Tree& statement);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_KNOWN_KEYS_H_
