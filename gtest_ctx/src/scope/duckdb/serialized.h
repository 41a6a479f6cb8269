// DuckDB's own parse tree, as json_serialize_sql gives it.
#ifndef GTEST_CTX_SCOPE_DUCKDB_SERIALIZED_H_
#define GTEST_CTX_SCOPE_DUCKDB_SERIALIZED_H_

#include <string_view>

#include "sql/parse.h"

namespace gtest_ctx::scope::duckdb {

// The `pivot_enum` of a PIVOT whose columns are made from the data.
inline constexpr std::string_view kPivotOnData = "values in the data";

// The tree is the one query's node. It has only the keys that the binder knows, and its locations
// are offsets in `sql`.
sql::Parsed ParseWithDuckDb(std::string_view sql);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_SERIALIZED_H_
