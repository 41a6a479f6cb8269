// Loads SQL files, hand-written or from sqlite3's .dump, into a private database.
#ifndef GTEST_CTX_DB_SQLITE_SCRIPT_H_
#define GTEST_CTX_DB_SQLITE_SCRIPT_H_

#include <cstdint>
#include <string>

#include "db/sqlite/connection.h"

namespace gtest_ctx::db::sqlite {

// Throws BadInput with the file and line.
void LoadScript(const Connection& connection, const std::string& text, const std::string& file);

// Gives setup files current_setting('gtest_ctx.seed'), as on PostgreSQL. `seed` must outlive the
// connection.
void DefineSeedSetting(const Connection& connection, const std::int64_t& seed);

// Whether the statement is in SQLite's syntax. It is not run.
bool Parses(const std::string& sql);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_SCRIPT_H_
