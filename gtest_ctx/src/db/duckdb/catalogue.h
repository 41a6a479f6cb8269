#ifndef GTEST_CTX_DB_DUCKDB_CATALOGUE_H_
#define GTEST_CTX_DB_DUCKDB_CATALOGUE_H_

#include <map>
#include <string>

#include "db/duckdb/connection.h"
#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db::duckdb {

struct CatalogueAndErrors {
  Catalogue catalogue;
  // Those that the connection cannot read, with only their names, and DuckDB's reason for each.
  std::vector<std::pair<Table, std::string>> unreadable_views;
};

CatalogueAndErrors ReadCatalogueAndErrors(const Connection& connection);

// The CREATE statement of each table and view, by Table::Sql().
std::map<std::string, std::string> ReadDefinitions(const Connection& connection);

// SQL that gives a table or view, and a table's columns, the comments that `table` has.
std::string CommentsSql(const Table& table);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_CATALOGUE_H_
