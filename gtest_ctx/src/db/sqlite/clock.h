// How SQLite's SQL asks for the time.
#ifndef GTEST_CTX_DB_SQLITE_CLOCK_H_
#define GTEST_CTX_DB_SQLITE_CLOCK_H_

#include <string_view>

namespace gtest_ctx::db::sqlite {

// Whether the SQL has a keyword such as current_date, or a date function of 'now' or of no time.
bool ReadsClock(std::string_view sql);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_CLOCK_H_
