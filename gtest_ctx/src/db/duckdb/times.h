// Dates, times and intervals, from the numbers that DuckDB stores. They are spelled as PostgreSQL
// spells them.
#ifndef GTEST_CTX_DB_DUCKDB_TIMES_H_
#define GTEST_CTX_DB_DUCKDB_TIMES_H_

#include <cstdint>
#include <string_view>

#include "gtest_ctx/value.h"

namespace gtest_ctx::db::duckdb {

struct StoredInterval {
  std::int32_t months;
  std::int32_t days;
  std::int64_t microseconds;
};

Value DateFromDays(std::int32_t days);  // Since 1970.
// A tick is a second with `digits` decimal places. `zone` is "Z" or empty.
Value TimestampFromTicks(std::int64_t ticks, int digits, std::string_view zone);
Value TimeFromMicroseconds(std::int64_t microseconds);
Value IntervalFrom(const StoredInterval& interval);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_TIMES_H_
