#include "sql/snowflake/tokens.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sql/scanning.h"

namespace gtest_ctx::sql::snowflake {
namespace {

constexpr std::size_t kUnclosed = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\r\n\f";
constexpr std::string_view kWordLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789$";

// Of text that opens with two characters.
std::size_t LengthThrough(std::string_view text, std::string_view closer) {
  const std::size_t found = text.find(closer, 2);
  return found == std::string_view::npos ? kUnclosed : found + closer.size();
}

std::size_t QuotedLength(std::string_view text) {
  const char quote = text.front();
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == quote && !HasAt(text, i + 1, text.substr(0, 1))) return i + 1;
    if (text[i] == quote || (text[i] == '\\' && quote == '\'')) ++i;
  }
  return kUnclosed;
}

std::pair<Token::Kind, std::size_t> FirstToken(std::string_view text) {
  using Kind = Token::Kind;
  if (text.starts_with('\'')) return {Kind::kString, QuotedLength(text)};
  if (text.starts_with('"')) return {Kind::kQuotedName, QuotedLength(text)};
  if (text.starts_with("$$")) return {Kind::kString, LengthThrough(text, "$$")};
  if (text.starts_with('$')) return {Kind::kParameter, EndOfRun(text, 1, kWordLetters)};
  if (HasAt(text, text.starts_with('.') ? 1 : 0, kDecimalDigits)) {
    return {Kind::kNumber, DecimalLength(text)};
  }
  if (HasAt(text, 0, kWordLetters)) return {Kind::kWord, EndOfRun(text, 0, kWordLetters)};
  for (const std::string_view symbol : {"->>", "->", "=>", "::", "||", "<=", ">=", "<>", "!="}) {
    if (text.starts_with(symbol)) return {Kind::kSymbol, symbol.size()};
  }
  return {Kind::kSymbol, 1};
}

std::size_t FirstCommentLength(std::string_view text) {
  if (text.starts_with("/*")) return LengthThrough(text, "*/");
  if (!text.starts_with("--") && !text.starts_with("//")) return 0;
  return std::min(text.find_first_of("\r\n"), text.size());
}

std::string StoredName(const Token& token) {
  if (token.kind == Token::Kind::kQuotedName) {
    return ReplaceAll(token.text.substr(1, token.text.size() - 2), "\"\"", "\"");
  }
  return token.kind == Token::Kind::kWord ? AsciiUpper(token.text) : "";
}

}  // namespace

Tokens::Tokens(std::string_view sql) : sql_(sql) {
  for (std::size_t at = EndOfRun(sql, 0, kSpaces); at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    const std::size_t comment = FirstCommentLength(rest);
    const auto [kind, length] =
        comment > 0 ? std::pair(Token::Kind::kSymbol, comment) : FirstToken(rest);
    if (length == kUnclosed) {
      is_complete_ = false;
      return;
    }
    if (comment > 0) {
      comments_.push_back(rest.substr(0, length));
    } else {
      names_.push_back(StoredName(tokens_.emplace_back(Token{kind, at, rest.substr(0, length)})));
    }
    at = EndOfRun(sql, at + length, kSpaces);
  }
}

bool Tokens::IsKind(std::size_t index, Token::Kind kind) const {
  return index < size() && tokens_[index].kind == kind;
}

bool Tokens::IsName(std::size_t index) const {
  return IsKind(index, Token::Kind::kWord) || IsKind(index, Token::Kind::kQuotedName);
}

const std::string& Tokens::Name(std::size_t index) const {
  static const std::string kNoName;
  return index < size() ? names_[index] : kNoName;
}

bool Tokens::Is(std::size_t index, std::initializer_list<std::string_view> choices) const {
  if (IsKind(index, Token::Kind::kSymbol)) {
    return std::ranges::count(choices, tokens_[index].text) > 0;
  }
  return IsKind(index, Token::Kind::kWord) && std::ranges::count(choices, names_[index]) > 0 &&
         (index == 0 || (tokens_[index - 1].text != "." && tokens_[index - 1].text != ":"));
}

std::string Tokens::Edited(const std::vector<Edit>& edits) const {
  std::string plain(sql_);
  for (const std::string_view comment : comments_) {
    const auto start = plain.begin() + (comment.data() - sql_.data());
    std::replace_if(
        start, start + std::ssize(comment), [](char c) { return c != '\n'; }, ' ');
  }
  std::string edited;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    edited.append(plain, copied, tokens_[edit.first].offset - copied);
    // So that it cannot run into a neighbour.
    edited += edit.text.empty() ? " " : " " + edit.text + " ";
    copied = tokens_[edit.last].offset + tokens_[edit.last].text.size();
  }
  return edited.append(plain, copied);
}

std::string Literal(std::string_view text) {
  return '\'' + ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "'", "''") + '\'';
}

}  // namespace gtest_ctx::sql::snowflake
