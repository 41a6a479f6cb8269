// Copies of a DuckDB database. Each is written afresh, since deleted rows would live on in the
// statistics of their columns.
#ifndef GTEST_CTX_DB_DUCKDB_CLONER_H_
#define GTEST_CTX_DB_DUCKDB_CLONER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "db/copy.h"
#include "db/duckdb/connection.h"

namespace gtest_ctx::db::duckdb {

struct Original {
  std::filesystem::path file;
  Catalogue catalogue = {};
  std::string clock_macros = {};
};

// Makes the file `copy`, which holds only the relations of `visible`. A view that needs any other
// becomes a table of its rows. Throws BadInput, or Outage when the disk is full.
Doubts WriteCopy(const Original& original, const Selection& selection, const Catalogue& visible,
                 const std::filesystem::path& copy);

// Replaces each view with a table of its rows. Throws BadInput.
void StoreViews(const Connection& database, const std::vector<Table>& views);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_CLONER_H_
