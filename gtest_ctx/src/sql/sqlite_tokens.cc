#include "sql/sqlite_tokens.h"

#include <cstddef>

#include "base/text.h"
#include "sql/scanning.h"

namespace gtest_ctx::sql {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

// A length of 0 means that no token starts here.
struct Lexeme {
  Token::Kind kind;
  std::size_t length;
};

std::size_t EndOfWord(std::string_view text, std::size_t at) {
  const auto is_part = [](unsigned char c) {
    return c >= 0x80 || c == '_' || c == '$' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
           (c >= 'A' && c <= 'Z');
  };
  while (at < text.size() && is_part(text[at])) ++at;
  return at;
}

std::size_t GapLength(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) return 3;  // A byte order mark.
  return HasAt(text, 0, " \t\n\f\r") ? 1 : CommentLength(text);
}

std::size_t QuotedLength(std::string_view text) {
  if (text.front() == '[') return text.find(']') + 1;
  std::size_t end = 0;
  do {
    end = text.find(text.front(), end + 1) + 1;
  } while (end > 0 && end < text.size() && text[end] == text.front());
  return end;
}

std::size_t NumberLength(std::string_view text) {
  const bool is_hex = text.starts_with('0') && HasAt(text, 1, "xX") && HasAt(text, 2, kHexDigits);
  const std::size_t end = is_hex ? EndOfRun(text, 2, kHexDigits) : DecimalLength(text);
  return EndOfWord(text, end) == end ? end : 0;
}

std::size_t SymbolLength(std::string_view text) {
  for (const std::string_view symbol :
       {"->>", "->", "||", "==", "!=", "<>", "<=", ">=", "<<", ">>"}) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return HasAt(text, 0, "()+-*/%=<>,.;&|~") ? 1 : 0;
}

Lexeme FirstLexeme(std::string_view text) {
  using Kind = Token::Kind;
  if (HasAt(text, 0, "'")) return {Kind::kString, QuotedLength(text)};
  if (HasAt(text, 0, "\"`[")) return {Kind::kQuotedName, QuotedLength(text)};
  if (HasAt(text, 0, "xX") && HasAt(text, 1, "'")) {
    const std::size_t end = EndOfRun(text, 2, kHexDigits);
    return {Kind::kString, HasAt(text, end, "'") && end % 2 == 0 ? end + 1 : 0};
  }
  if (HasAt(text, text.starts_with('.') ? 1 : 0, kDecimalDigits)) {
    return {Kind::kNumber, NumberLength(text)};
  }
  if (HasAt(text, 0, "?")) return {Kind::kParameter, EndOfRun(text, 1, kDecimalDigits)};
  if (HasAt(text, 0, "$:@")) {
    const std::size_t end = EndOfWord(text, 1);
    return {Kind::kParameter, end > 1 ? end : 0};
  }
  if (const std::size_t end = EndOfWord(text, 0); end > 0) return {Kind::kWord, end};
  return {Kind::kSymbol, SymbolLength(text)};
}

}  // namespace

std::optional<std::vector<Token>> ScanSqlite(std::string_view sql) {
  if (sql.find('\0') != std::string_view::npos) return std::nullopt;
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    if (const std::size_t gap = GapLength(rest); gap > 0) {
      at += gap;
      continue;
    }
    const auto [kind, length] = FirstLexeme(rest);
    if (length == 0) return std::nullopt;
    tokens.push_back({.kind = kind, .offset = at, .text = rest.substr(0, length)});
    at += length;
  }
  return tokens;
}

std::string Unquoted(const Token& token) {
  const std::string_view text = token.text;
  if (!HasAt(text, 0, "'\"`[")) return std::string(text);
  const std::string_view inner = text.substr(1, text.size() - 2);
  if (text.front() == '[') return std::string(inner);
  return ReplaceAll(inner, std::string(2, text.front()), text.substr(0, 1));
}

}  // namespace gtest_ctx::sql
