// SQLite's statements are read with PostgreSQL's parser, which is safe only where the two agree.
#ifndef GTEST_CTX_SCOPE_SQLITE_DIALECT_H_
#define GTEST_CTX_SCOPE_SQLITE_DIALECT_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::scope {

// A piece of `sql` that the two would split into different tokens, if there may be one.
std::optional<std::string> SqliteDifference(std::string_view sql);

// Whether the text is one PRAGMA that shows only the schema or an option of the connection.
// REQUIRES: it has no SqliteDifference.
bool IsSchemaPragma(std::string_view sql);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SQLITE_DIALECT_H_
