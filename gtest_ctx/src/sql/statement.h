// Questions about one statement that need no catalogue. Safe on any text and any thread.
#ifndef GTEST_CTX_SQL_STATEMENT_H_
#define GTEST_CTX_SQL_STATEMENT_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::sql {

// Why the statement must not be run: it is past the limits on size or depth, holds a NUL, or
// parses as anything but one read. What the parser cannot read is left for the server to decide.
std::optional<std::string> Refusal(std::string_view sql);

// Whether the outermost query has ORDER BY.
bool OrdersItsRows(std::string_view sql);

// False only when it has no ORDER BY anywhere. Far quicker than parsing.
bool MentionsOrder(std::string_view sql);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_STATEMENT_H_
