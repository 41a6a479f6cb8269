// The suite's clock, put into SQL in place of the server's.
#ifndef GTEST_CTX_DB_POSTGRES_CLOCK_H_
#define GTEST_CTX_DB_POSTGRES_CLOCK_H_

#include <string>
#include <string_view>

#include "db/source.h"

namespace gtest_ctx::db::postgres {

// Replaces now(), current_date, 'today'::date, age(x) and their kin with constants, also in the
// dollar-quoted body of a function or DO block. Keeps line numbers and result columns' names.
std::string FreezeClock(std::string_view sql, const Clock& clock);

// Whether FreezeClock would replace anything.
bool ReadsClock(std::string_view sql);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_CLOCK_H_
