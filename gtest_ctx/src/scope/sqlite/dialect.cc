#include "scope/sqlite/dialect.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "scope/builtins.h"
#include "sql/tokens.h"

namespace gtest_ctx::scope {
namespace {

// 'text' with any inner quotes doubled, and not E'text', $$text$$ or two strings on two lines.
bool IsSimpleString(std::string_view text) {
  return text.size() >= 2 && text.starts_with('\'') &&
         ReplaceAll(text.substr(1, text.size() - 2), "''", "").find('\'') == std::string::npos;
}

bool ReadsAlike(const sql::Token& token) {
  constexpr std::size_t kLongestName = 63;  // PostgreSQL cuts the rest off.
  switch (token.kind) {
    case sql::Token::Kind::kString:
      return IsSimpleString(token.text);
    case sql::Token::Kind::kQuotedName:
      return token.text.starts_with('"') && token.text.size() <= kLongestName;
    case sql::Token::Kind::kWord:  // Keywords to PostgreSQL, but names to SQLite.
      return token.text.size() <= kLongestName && AsciiLower(token.text) != "only" &&
             AsciiLower(token.text) != "lateral";
    case sql::Token::Kind::kSymbol:
      return token.text.find_first_of("`[]:?@#") == std::string_view::npos;
    case sql::Token::Kind::kNumber:
    case sql::Token::Kind::kParameter:
      return true;
  }
  return false;
}

// In SQLite comments do not nest, and only a line feed ends a line.
bool CommentsReadAlike(std::string_view gap) {
  if (ReplaceAll(gap, "\r\n", "").find('\r') != std::string::npos) return false;
  for (auto open = gap.find("/*"); open != std::string_view::npos;) {
    const std::size_t next = gap.find("/*", open + 2);
    if (next != std::string_view::npos && next < gap.find("*/", open + 2)) return false;
    open = next;
  }
  return true;
}

// A pragma's table has two hidden columns, which would take these names from an outer query.
std::optional<std::string> HiddenPragmaColumn(const std::vector<sql::Token>& tokens) {
  bool has_pragma = false;
  std::optional<std::string> column;
  for (const sql::Token& token : tokens) {
    const std::string name = AsciiLower(ReplaceAll(token.text, "\"", ""));
    has_pragma = has_pragma || name.starts_with("pragma_");
    if (name == "arg" || name == "schema") column = name;
  }
  return has_pragma ? column : std::nullopt;
}

}  // namespace

std::optional<std::string> SqliteDifference(std::string_view sql) {
  const std::optional<std::vector<sql::Token>> tokens = sql::Scan(sql);
  if (!tokens) return Excerpt(sql, 40);
  std::size_t end = 0;
  for (const sql::Token& token : *tokens) {
    const std::string_view gap = sql.substr(end, token.offset - end);
    if (!CommentsReadAlike(gap)) return Excerpt(Trim(gap), 40);
    if (!ReadsAlike(token)) return Excerpt(token.text, 40);
    end = token.offset + token.text.size();
  }
  if (!CommentsReadAlike(sql.substr(end))) return Excerpt(Trim(sql.substr(end)), 40);
  return HiddenPragmaColumn(*tokens);
}

bool IsSchemaPragma(std::string_view sql) {
  std::vector<std::string> words;
  for (const sql::Token& token : sql::Scan(sql).value_or(std::vector<sql::Token>())) {
    words.push_back(AsciiLower(token.text));
  }
  if (!words.empty() && words.back() == ";") words.pop_back();
  if (words.size() < 2 || words[0] != "pragma" || std::ranges::count(words, ";") > 0) return false;
  const std::size_t at = words.size() > 3 && words[2] == "." ? 3 : 1;
  const bool is_last = at + 1 == words.size();
  if (words[at] == "foreign_keys" || words[at] == "read_uncommitted") return is_last;
  return SqliteSchemaPragmas().contains(words[at]) &&
         (is_last || words[at + 1] == "(" || words[at + 1] == "=");
}

}  // namespace gtest_ctx::scope
