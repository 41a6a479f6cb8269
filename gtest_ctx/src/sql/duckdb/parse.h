// DuckDB's own parser. Safe on any text and any thread. It runs nothing and needs no database.
#ifndef GTEST_CTX_SQL_DUCKDB_PARSE_H_
#define GTEST_CTX_SQL_DUCKDB_PARSE_H_

#include <string>
#include <string_view>

namespace gtest_ctx::sql::duckdb {

// What json_serialize_sql gives: {"error": false, "statements": [...]}, or else {"error": true,
// "error_type": ..., "error_message": ...}. Text that is past sql/limits.h, holds a NUL or is not
// UTF-8 has the error type "refused". Throws BadInput when DuckDB is not installed.
std::string SerializeSql(std::string_view sql);

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_PARSE_H_
