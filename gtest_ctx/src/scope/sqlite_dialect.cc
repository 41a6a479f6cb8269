#include "scope/sqlite_dialect.h"

#include <vector>

#include "base/text.h"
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
      return true;
    case sql::Token::Kind::kParameter:
      return false;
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
  return std::nullopt;
}

}  // namespace gtest_ctx::scope
