// Takes rows out of a copy of a database. `copy` is always the superuser's connection to it.
#ifndef GTEST_CTX_DB_POSTGRES_FILTER_H_
#define GTEST_CTX_DB_POSTGRES_FILTER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "db/copy.h"
#include "db/postgres/connection.h"

namespace gtest_ctx::db::postgres {

// A table that a filter applies to: its own, or that of a table that it is a child or partition of.
struct FilteredTable {
  std::string sql;  // Its quoted name.
  std::string filter;
  bool holds_rows = true;  // A partitioned table does not.
  std::uintmax_t bytes = 0;
};

// Without foreign tables, whose rows are really somewhere else.
std::vector<FilteredTable> FindFilteredTables(Connection& connection, const Catalogue& catalogue,
                                              const RowFilters& filters);

// For the rest of the session, no trigger, foreign key or rule fires.
void SwitchOffTriggers(Connection& copy);

// Lets a filter's subqueries be hashed whatever their size, where they would be scanned for each
// row.
inline constexpr const char* kRoomForFilters = "SET work_mem = '1GB'";

// What cannot be made to show fewer subjects' rows: foreign tables, materialised views that do not
// hold what their definitions give, and code that reads statistics. It needs the full data.
Doubts FindUnfilterable(Connection& original, const Catalogue& catalogue,
                        const RowFilters& filters);

void DeleteFilteredRows(Connection& copy, const std::vector<FilteredTable>& tables);

// All that is left to do once the tables hold the selected rows: scrambles columns, narrows views
// and refreshes materialised views. Returns `doubts` with those that follow.
Doubts FinishCopy(Connection& copy, const Catalogue& catalogue, const Selection& selection,
                  Doubts doubts);

std::uintmax_t BytesOnDisk(Connection& copy);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_FILTER_H_
