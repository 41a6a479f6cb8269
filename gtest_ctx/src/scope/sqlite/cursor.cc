#include "scope/sqlite/cursor.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/builtins.h"
#include "scope/effort.h"
#include "scope/syntax.h"
#include "sql/sqlite_tokens.h"

namespace gtest_ctx::scope::sqlite {
namespace {

// Every other keyword is a name wherever the grammar has no use for the keyword.
bool IsNeverName(std::string_view word) {
  static const WordSet kReserved = WordsIn(
      "add all alter and as autoincrement between case check collate commit constraint create "
      "default deferrable delete distinct drop else escape except exists foreign from group having "
      "in index insert intersect into is isnull join limit not nothing notnull null on or order "
      "primary references returning select set table then to transaction union unique update "
      "using values when where");
  return kReserved.contains(word);
}

}  // namespace

Cursor::Cursor(std::string_view sql, std::vector<sql::Token> tokens)
    : sql_(sql), tokens_(std::move(tokens)), end_{.offset = sql.size(), .text = ""} {
  for (const sql::Token& token : tokens_) {
    const bool is_plain =
        token.kind == sql::Token::Kind::kWord || token.kind == sql::Token::Kind::kSymbol;
    words_.push_back(is_plain ? AsciiLower(token.text) : "");
  }
}

const sql::Token& Cursor::Peek(std::size_t ahead) const {
  return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end_;
}

std::string_view Cursor::Word(std::size_t ahead) const {
  return at_ + ahead < words_.size() ? words_[at_ + ahead] : std::string_view();
}

std::string_view Cursor::TextSince(std::size_t start) const {
  const std::string_view text = sql_.substr(start, offset() - start);
  return text.substr(0, text.find_last_not_of(" \t\n\v\f\r") + 1);
}

bool Cursor::Sees(std::initializer_list<std::string_view> choices, std::size_t ahead) const {
  return std::ranges::find(choices, Word(ahead)) != choices.end();
}

bool Cursor::SeesName(std::size_t ahead) const {
  const sql::Token& token = Peek(ahead);
  if (token.kind == sql::Token::Kind::kWord) return !IsNeverName(Word(ahead));
  return token.kind == sql::Token::Kind::kQuotedName || token.text.starts_with('\'');
}

bool Cursor::SeesJoinWord() const {
  return Sees({"cross", "full", "inner", "left", "natural", "outer", "right"});
}

bool Cursor::SeesWindowClause() const { return Sees({"window"}) && SeesName(1) && Sees({"as"}, 2); }

bool Cursor::SeesBareAlias() const {
  return SeesName() && !SeesJoinWord() && !Sees({"indexed"}) && !SeesWindowClause();
}

const sql::Token& Cursor::Next() {
  if (AtEnd()) Fail();
  return tokens_[at_++];
}

bool Cursor::Take(std::string_view word) {
  if (Word() != word) return false;
  ++at_;
  return true;
}

void Cursor::Expect(std::string_view word) {
  if (!Take(word)) Fail();
}

std::string Cursor::TakeName() {
  if (!SeesName()) Fail();
  std::string name = sql::Unquoted(Peek());
  if (const std::string folded = AsciiLower(name); folded == kUnnamed || folded == kRowId) Fail();
  ++at_;
  return name;
}

void Cursor::Fail() const {
  throw Undecidable(AtEnd() ? "the judge's parser cannot read it: it ends too soon"
                            : "the judge's parser cannot read it at: " +
                                  Excerpt(sql_.substr(offset()), 40));
}

}  // namespace gtest_ctx::scope::sqlite
