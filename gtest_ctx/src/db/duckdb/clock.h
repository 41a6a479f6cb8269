// The suite's clock, in place of DuckDB's.
#ifndef GTEST_CTX_DB_DUCKDB_CLOCK_H_
#define GTEST_CTX_DB_DUCKDB_CLOCK_H_

#include <string>
#include <string_view>
#include <vector>

#include "db/duckdb/connection.h"
#include "db/source.h"

namespace gtest_ctx::db::duckdb {

// SQL that gives a connection temporary macros named after the functions that read the time. They
// are found first, in views, macros and defaults too. A name that `database` has given to a macro
// of its own is left alone. Empty without a clock.
std::string ClockMacros(const Connection& database, const Clock& clock);

// Whether the SQL reads the time, as current_date, today() and ago() do.
bool ReadsClock(std::string_view sql);

// Whether the SQL gets past those macros, as system.main.now() does.
bool ReadsRealClock(std::string_view sql);

// The views and macros whose definitions pass the test.
std::vector<std::string> ViewsAndMacrosWhere(const Connection& database,
                                             bool (*test)(std::string_view sql));

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_CLOCK_H_
