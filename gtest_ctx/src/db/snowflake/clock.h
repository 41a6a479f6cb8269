// Snowflake's clock cannot be set, so the statement's text is rewritten.
#ifndef GTEST_CTX_DB_SNOWFLAKE_CLOCK_H_
#define GTEST_CTX_DB_SNOWFLAKE_CLOCK_H_

#include <string>
#include <string_view>

#include "db/source.h"

namespace gtest_ctx::db::snowflake {

// With a constant for each read of the time, and without comments.
std::string FreezeClock(std::string_view sql, const Clock& clock);

bool ReadsClock(std::string_view sql);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_CLOCK_H_
