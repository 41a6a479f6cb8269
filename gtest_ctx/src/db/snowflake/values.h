// The driver's Arrow columns, as values.
#ifndef GTEST_CTX_DB_SNOWFLAKE_VALUES_H_
#define GTEST_CTX_DB_SNOWFLAKE_VALUES_H_

#include <cstdint>
#include <functional>

#include "db/snowflake/driver.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::db::snowflake {

using ColumnReader = std::function<Value(const ArrowArray& column, std::int64_t row)>;

// Empty for a type that has no spelling here.
ColumnReader ReaderOfColumn(const ArrowSchema& column);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_VALUES_H_
