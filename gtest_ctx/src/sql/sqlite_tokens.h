// SQL as SQLite's own scanner sees it.
#ifndef GTEST_CTX_SQL_SQLITE_TOKENS_H_
#define GTEST_CTX_SQL_SQLITE_TOKENS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/tokens.h"

namespace gtest_ctx::sql {

// As Scan. "a", `a` and [a] are quoted names, and x'00' is a string.
std::optional<std::vector<Token>> ScanSqlite(std::string_view sql);

// The name or the text that one of its tokens stands for. Any other token is left as it is.
std::string Unquoted(const Token& token);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_SQLITE_TOKENS_H_
