#include "db/words.h"

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::db {
namespace {

std::string MeaningOf(const sql::Token& token) {
  const std::string_view text = token.text;
  if (token.kind == sql::Token::Kind::kWord) return AsciiLower(text);
  if (text.size() < 2 || (text.front() != '"' && text.front() != '\'')) return std::string(text);
  return ReplaceAll(text.substr(1, text.size() - 2), std::string(2, text.front()),
                    text.substr(0, 1));
}

}  // namespace

Words::Words(std::string_view sql) : tokens_(sql::Scan(sql).value_or(std::vector<sql::Token>())) {
  for (const sql::Token& token : tokens_) meanings_.push_back(MeaningOf(token));
}

const std::string& Words::Meaning(std::size_t index) const {
  static const std::string kNothing;
  return index < size() ? meanings_[index] : kNothing;
}

bool Words::IsKind(std::size_t index, sql::Token::Kind kind) const {
  return index < size() && tokens_[index].kind == kind;
}

bool Words::IsName(std::size_t index) const {
  return IsKind(index, sql::Token::Kind::kWord) || IsKind(index, sql::Token::Kind::kQuotedName);
}

bool Words::Is(std::size_t index, std::initializer_list<std::string_view> choices) const {
  return (IsKind(index, sql::Token::Kind::kWord) || IsKind(index, sql::Token::Kind::kSymbol)) &&
         std::ranges::find(choices, meanings_[index]) != choices.end();
}

bool Words::Spell(std::size_t index, std::initializer_list<std::string_view> sequence) const {
  for (const std::string_view word : sequence) {
    if (!Is(index++, {word})) return false;
  }
  return true;
}

std::size_t Words::Closing(std::size_t open) const {
  int depth = 0;
  for (std::size_t i = open; i < size(); ++i) {
    if (Is(i, {"(", "["})) ++depth;
    if (Is(i, {")", "]"}) && --depth == 0) return i;
  }
  return size();
}

bool Words::Mention(std::initializer_list<std::string_view> names) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (IsName(i) && std::ranges::find(names, meanings_[i]) != names.end()) return true;
  }
  return false;
}

}  // namespace gtest_ctx::db
