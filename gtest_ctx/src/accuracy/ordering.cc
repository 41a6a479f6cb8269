#include "accuracy/ordering.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <system_error>
#include <vector>

#include "base/text.h"
#include "sql/statement.h"
#include "sql/tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::accuracy {
namespace {

// The tokens outside all brackets, and the outermost brackets themselves.
std::vector<sql::Token> Outermost(std::span<const sql::Token> tokens) {
  while (!tokens.empty() && tokens.back().text == ";") tokens = tokens.first(tokens.size() - 1);
  while (true) {
    std::vector<sql::Token> outer;
    int depth = 0;
    for (const sql::Token& token : tokens) {
      if (token.text == ")") --depth;
      if (depth == 0) outer.push_back(token);
      if (token.text == "(") ++depth;
    }
    if (outer.size() != 2 || outer.front().text != "(") return outer;
    tokens = tokens.subspan(1, tokens.size() - 2);
  }
}

bool IsKeyword(const sql::Token& token, std::string_view word) {
  return AsciiLower(token.text) == word;
}

bool StartsLimitClause(const sql::Token& token) {
  return IsKeyword(token, "limit") || IsKeyword(token, "offset") || IsKeyword(token, "fetch");
}

// From `OFFSET 2` or SQLite's `LIMIT 2, 5`. Nothing when it is not a plain number.
std::optional<std::size_t> RowsSkipped(std::span<const sql::Token> limit) {
  for (std::size_t i = 1; i < limit.size(); ++i) {
    const bool before_comma = i + 1 < limit.size() && limit[i + 1].text == ",";
    if (!before_comma && !IsKeyword(limit[i - 1], "offset")) continue;
    const std::string_view text = limit[i].text;
    std::size_t rows = 0;
    const bool ends = before_comma
                          ? i == 1
                          : i + 1 == limit.size() || limit[i + 1].kind == sql::Token::Kind::kWord;
    const bool read =
        std::from_chars(text.data(), text.data() + text.size(), rows).ec == std::errc();
    return ends && read ? std::optional(rows) : std::nullopt;
  }
  return 0;
}

}  // namespace

std::optional<Ordering> FindOrdering(std::string_view query, Engine engine) {
  if (!sql::MentionsOrder(query)) return std::nullopt;
  const std::optional<std::vector<sql::Token>> tokens = ScanFor(engine, query);
  if (!tokens) return Ordering();  // In doubt, order counts.
  const std::vector<sql::Token> outer = Outermost(*tokens);
  const Dialect& dialect = DialectOf(engine);
  const auto order_by = std::ranges::adjacent_find(outer, [](const auto& one, const auto& next) {
    return IsKeyword(one, "order") && IsKeyword(next, "by");
  });
  if (order_by == outer.end()) {
    return dialect.has_bracketed_branches && sql::OrdersItsRows(query) ? std::optional(Ordering())
                                                                       : std::nullopt;
  }
  const auto limit = std::find_if(order_by, outer.end(), [&](const sql::Token& token) {
    return dialect.offset_is_reserved ? StartsLimitClause(token) : IsKeyword(token, "limit");
  });
  const std::optional<std::size_t> offset = RowsSkipped({limit, outer.end()});
  if (!offset) return Ordering();
  const std::size_t start = outer.front().offset;
  const std::size_t end = limit[-1].offset + limit[-1].text.size();
  return Ordering{.sorted = std::string(query.substr(start, end - start)), .offset = *offset};
}

}  // namespace gtest_ctx::accuracy
