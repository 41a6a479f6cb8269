// unistr(), with which SQLite 3.50 and later write control characters in a dump.
#ifndef GTEST_CTX_DB_SQLITE_UNISTR_H_
#define GTEST_CTX_DB_SQLITE_UNISTR_H_

#include <sqlite3.h>

namespace gtest_ctx::db::sqlite {

// Defines it, unless the library has its own.
void DefineUnistr(sqlite3* handle);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_UNISTR_H_
