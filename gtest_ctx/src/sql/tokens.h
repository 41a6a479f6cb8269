// SQL as PostgreSQL's own scanner sees it.
#ifndef GTEST_CTX_SQL_TOKENS_H_
#define GTEST_CTX_SQL_TOKENS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::sql {

struct Token {
  enum class Kind { kWord, kQuotedName, kString, kNumber, kParameter, kSymbol };

  Kind kind = Kind::kSymbol;
  std::size_t offset = 0;
  std::string_view text;  // A view of the statement, quotes included.
};

// Without comments. Nothing when the text cannot be scanned, as with an unclosed string.
std::optional<std::vector<Token>> Scan(std::string_view sql);

// For text that Scan refuses or misreads: SQLite's names and scripts, and SQL that runs on into
// prose. Comments do not nest here, and whatever is never closed runs to the end.
//
// The length of the comment that `text` starts with, less a line's end, or 0.
std::size_t CommentLength(std::string_view text);
// The length of the comment, 'string' or "name" that `text` starts with, or else 1.
std::size_t StepLength(std::string_view text);

// The same text for statements that differ only in spacing, comments, the case of keywords and
// unquoted names, and a closing semicolon. Literals are kept.
std::string Normalize(std::string_view sql);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_TOKENS_H_
