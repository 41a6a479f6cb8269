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

// The same text for statements that differ only in spacing, comments, the case of keywords and
// unquoted names, and a closing semicolon. Literals are kept.
std::string Normalize(std::string_view sql);

}  // namespace gtest_ctx::sql

#endif  // GTEST_CTX_SQL_TOKENS_H_
