#include "sql/statement.h"

#include <utility>
#include <vector>

#include "base/text.h"
#include "sql/parse.h"
#include "sql/tokens.h"

namespace gtest_ctx::sql {
namespace {

// For what the parser cannot read, such as SQLite's `LIMIT 1, 2`.
bool HasOrderByOutsideBrackets(std::string_view sql) {
  int depth = 0;
  for (const Token& token : Scan(sql).value_or(std::vector<Token>())) {
    if (token.text == "(") ++depth;
    if (token.text == ")") --depth;
    if (depth == 0 && AsciiLower(token.text) == "order") return true;
  }
  return false;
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
