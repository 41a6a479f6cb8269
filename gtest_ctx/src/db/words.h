// A statement's tokens, for questions that need no parse tree.
#ifndef GTEST_CTX_DB_WORDS_H_
#define GTEST_CTX_DB_WORDS_H_

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"
#include "sql/tokens.h"

namespace gtest_ctx::db {

// Views the statement, which must outlive it. Holds no token when that cannot be scanned. An index
// past either end is allowed, and matches nothing.
class Words {
 public:
  explicit Words(std::string_view sql) : Words(sql::Scan(sql)) {}
  explicit Words(std::optional<std::vector<sql::Token>> tokens);

  std::size_t size() const { return tokens_.size(); }
  const sql::Token& operator[](std::size_t index) const { return tokens_[index]; }
  std::size_t EndOf(std::size_t index) const {
    return tokens_[index].offset + tokens_[index].text.size();
  }

  // A name as the server reads it, a plain string's contents, or else the token as typed.
  const std::string& Meaning(std::size_t index) const;

  bool IsKind(std::size_t index, sql::Token::Kind kind) const;
  bool IsName(std::size_t index) const;
  // Whether it is one of these keywords, unquoted names or symbols, given in lower case.
  bool Is(std::size_t index, std::initializer_list<std::string_view> choices) const;
  // Whether the tokens from `index` on are these.
  bool MatchesAt(std::size_t index, std::initializer_list<std::string_view> sequence) const;
  // The index of the bracket that closes the one at `open`, or size().
  std::size_t Closing(std::size_t open) const;

  // Whether any name, quoted or not, is one of these.
  bool HasName(std::initializer_list<std::string_view> names) const;

 private:
  std::vector<sql::Token> tokens_;
  std::vector<std::string> meanings_;
};

// Whether the text has this name, in any case, as a word or in quotes.
bool MentionsName(std::string_view sql, std::string_view name);

// With `values`, which are SQL, in place of $1, $2 and so on.
std::string WithValues(const std::string& sql, const std::vector<std::string>& values,
                       Engine engine);

// Whether any statement in the text would change data, the schema or privileges.
bool TriesToWrite(std::string_view sql, Engine engine);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_WORDS_H_
