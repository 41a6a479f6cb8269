// A place among a statement's tokens, and which of them SQLite takes for names.
#ifndef GTEST_CTX_SCOPE_SQLITE_CURSOR_H_
#define GTEST_CTX_SCOPE_SQLITE_CURSOR_H_

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sql/tokens.h"

namespace gtest_ctx::scope::sqlite {

// Keywords and symbols are given in lower case. Whatever is expected and not found throws
// Undecidable: a newer SQLite may know the syntax.
class Cursor {
 public:
  // `tokens` are those of `sql`, which must outlive it.
  Cursor(std::string_view sql, std::vector<sql::Token> tokens);

  bool AtEnd() const { return at_ >= tokens_.size(); }
  // An empty symbol, past the end.
  const sql::Token& Peek(std::size_t ahead = 0) const;
  // The keyword, unquoted name or symbol in lower case. Empty for any other token.
  std::string_view Word(std::size_t ahead = 0) const;
  std::size_t offset() const { return Peek().offset; }
  // From `start` up to the next token, comments included.
  std::string_view TextSince(std::size_t start) const;

  bool Sees(std::initializer_list<std::string_view> choices, std::size_t ahead = 0) const;
  bool SeesName(std::size_t ahead = 0) const;  // A 'string' counts.
  bool SeesJoinWord() const;                   // LEFT, NATURAL and the like.
  bool SeesWindowClause() const;
  // A name that needs no AS to be an alias. The names of types and collations are of this kind too.
  bool SeesBareAlias() const;

  const sql::Token& Next();
  bool Take(std::string_view word);
  void Expect(std::string_view word);
  std::string TakeName();
  [[noreturn]] void Fail() const;

 private:
  std::string_view sql_;
  std::vector<sql::Token> tokens_;
  std::vector<std::string> words_;
  sql::Token end_;
  std::size_t at_ = 0;
};

}  // namespace gtest_ctx::scope::sqlite

#endif  // GTEST_CTX_SCOPE_SQLITE_CURSOR_H_
