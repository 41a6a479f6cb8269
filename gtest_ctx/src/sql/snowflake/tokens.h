// SQL as Snowflake's scanner sees it: with // comments, $$strings$$ and backslash escapes.
#ifndef GTEST_CTX_SQL_SNOWFLAKE_TOKENS_H_
#define GTEST_CTX_SQL_SNOWFLAKE_TOKENS_H_

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sql/tokens.h"

namespace gtest_ctx::sql::snowflake {

// Puts `text` in place of the tokens from `first` to `last`.
struct Edit {
  std::size_t first = 0;
  std::size_t last = 0;
  std::string text;
};

// Views the statement, which must outlive it. An index past either end is allowed, and matches
// nothing.
class Tokens {
 public:
  explicit Tokens(std::string_view sql);

  std::size_t size() const { return tokens_.size(); }
  const Token& operator[](std::size_t index) const { return tokens_[index]; }
  const std::vector<Token>& all() const { return tokens_; }
  const std::vector<std::string_view>& comments() const { return comments_; }
  // False when a string, a quoted name or a comment is never closed.
  bool is_complete() const { return is_complete_; }

  bool IsKind(std::size_t index, Token::Kind kind) const;
  bool IsName(std::size_t index) const;
  // As Snowflake stores it: in upper case unless it is quoted. Empty for any other token.
  const std::string& Name(std::size_t index) const;
  // Whether it is one of these symbols or keywords, given in upper case. After "." or ":" a word is
  // the name of a column or a field, and never a keyword.
  bool Is(std::size_t index, std::initializer_list<std::string_view> choices) const;

  // The statement with its comments blanked. REQUIRES: the edits are in order, and apart.
  std::string Edited(const std::vector<Edit>& edits) const;

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
  std::vector<std::string> names_;
  std::vector<std::string_view> comments_;
  bool is_complete_ = true;
};

// Unlike QuoteLiteral, it escapes backslashes.
std::string Literal(std::string_view text);

}  // namespace gtest_ctx::sql::snowflake

#endif  // GTEST_CTX_SQL_SNOWFLAKE_TOKENS_H_
