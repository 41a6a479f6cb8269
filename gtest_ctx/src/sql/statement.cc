#include "sql/statement.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "base/text.h"
#include "sql/parse.h"
#include "sql/tokens.h"

namespace gtest_ctx::sql {
namespace {

// For what the parser cannot read, such as SQLite's `LIMIT 1, 2` or DuckDB's `ORDER BY ALL`.
bool HasOrderByOutsideBrackets(std::string_view sql) {
  const std::vector<Token> tokens = Scan(sql).value_or(std::vector<Token>());
  // Brackets round the whole statement do not count, so the least depth of any word is the top.
  int depth = 0;
  int top = std::numeric_limits<int>::max();
  int least_of_order = top;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].text == "(") ++depth;
    if (tokens[i].text == ")") --depth;
    if (tokens[i].kind == Token::Kind::kWord) top = std::min(top, depth);
    if (AsciiLower(tokens[i].text) == "order" && AsciiLower(tokens[i + 1].text) == "by") {
      least_of_order = std::min(least_of_order, depth);
    }
  }
  return least_of_order == top && top != std::numeric_limits<int>::max();
}

}  // namespace

std::optional<std::string> Refusal(std::string_view sql) {
  Parsed parsed = Parse(sql, Detail::kStatusOnly);
  if (parsed.status != Parsed::Status::kRefused) return std::nullopt;
  return std::move(parsed.problem);
}

bool MentionsOrder(std::string_view sql) {
  constexpr std::string_view kWord = "order";
  const std::string lower = AsciiLower(sql);
  for (std::size_t at = lower.find(kWord); at != std::string::npos;
       at = lower.find(kWord, at + 1)) {
    const char next = lower[at + kWord.size()];
    if (next != '_' && (next < 'a' || next > 'z')) return true;
  }
  return false;
}

bool OrdersItsRows(std::string_view sql) {
  if (!MentionsOrder(sql)) return false;
  const Parsed parsed = Parse(sql);
  if (parsed.status == Parsed::Status::kUnreadable) return HasOrderByOutsideBrackets(sql);
  return parsed.status == Parsed::Status::kRead &&
         parsed.tree.at("SelectStmt").contains("sortClause");
}

}  // namespace gtest_ctx::sql
