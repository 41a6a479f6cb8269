// The judge needs DuckDB's parser, so its library is loaded in sql/.
#ifndef GTEST_CTX_DB_DUCKDB_CONNECTION_H_
#define GTEST_CTX_DB_DUCKDB_CONNECTION_H_

#include "sql/duckdb/connection.h"

namespace gtest_ctx::db::duckdb {

using sql::duckdb::Api;
using sql::duckdb::Connection;
using sql::duckdb::Handle;
using sql::duckdb::Index;
using sql::duckdb::Instance;
using sql::duckdb::Library;
using sql::duckdb::Owned;

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_CONNECTION_H_
