// Takes rows out of a copy of a database. Every call needs the superuser's connection to that copy.
#ifndef GTEST_CTX_DB_POSTGRES_FILTER_H_
#define GTEST_CTX_DB_POSTGRES_FILTER_H_

#include <map>
#include <string>

#include "db/postgres/connection.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

using Doubts = std::map<std::string, std::string>;  // As Copy::doubts.

// The materialised views that do not hold what their definitions give, and the foreign tables:
// neither can be made to show fewer subjects' rows. Call it before any row is deleted.
Doubts FindUnfilterable(Connection& copy, const Catalogue& catalogue, const RowFilters& filters);

// From tables, with their partitions and children.
void DeleteFilteredRows(Connection& copy, const Catalogue& catalogue, const RowFilters& filters);

// Narrows the views that have a filter, and refreshes the materialised views.
void FilterViews(Connection& copy, const Catalogue& catalogue, const RowFilters& filters);

// Adds the views that read a doubted relation, and the tables that have one as a child.
void SpreadDoubts(Connection& copy, Doubts& doubts);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_FILTER_H_
