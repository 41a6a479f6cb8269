#include "golds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "sql/tokens.h"

namespace gtest_ctx::importers {
namespace {

constexpr std::size_t kMaxChoiceColumns = 10;
constexpr std::size_t kMaxQueries = std::size_t{1} << kMaxChoiceColumns;

// One way to read the gold so far.
struct Reading {
  std::string sql;
  std::string subset;  // The last one chosen.
};

// `columns` is empty for "{}".
std::vector<Reading> WithChoice(const std::vector<Reading>& readings,
                                const std::vector<std::string_view>& columns) {
  if (columns.size() > kMaxChoiceColumns || (readings.size() << columns.size()) > kMaxQueries) {
    throw BadInput(fmt::format("its braces stand for more than {} queries", kMaxQueries));
  }
  std::vector<Reading> longer;
  for (const Reading& reading : readings) {
    if (columns.empty()) longer.push_back({reading.sql + reading.subset, reading.subset});
    for (std::size_t mask = (std::size_t{1} << columns.size()) - 1; mask > 0; --mask) {
      std::vector<std::string_view> chosen;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (((mask >> i) & 1U) != 0) chosen.push_back(columns[i]);
      }
      const std::string subset = fmt::to_string(fmt::join(chosen, ", "));
      longer.push_back({reading.sql + subset, subset});
    }
  }
  return longer;
}

}  // namespace

std::vector<std::string> ExpandGold(std::string_view gold) {
  const auto tokens = sql::Scan(gold);
  if (!tokens) return {std::string(gold)};  // The database will say what is wrong, if anything is.

  std::vector<std::string> queries;
  std::vector<Reading> readings(1);
  std::vector<std::string_view> columns;
  std::size_t taken = 0;
  const auto take_until = [&](std::size_t end) {
    const std::size_t start = std::exchange(taken, end + 1);
    return gold.substr(start, end - start);
  };
  const auto append_until = [&](std::size_t end) {
    const std::string_view text = take_until(end);
    for (Reading& reading : readings) reading.sql += text;
  };
  const auto finish_at = [&](std::size_t end) {
    append_until(end);
    for (const Reading& reading : std::exchange(readings, {{}})) {
      const std::string query(Trim(reading.sql));
      if (!sql::Normalize(query).empty() && std::ranges::count(queries, query) == 0)
        queries.push_back(query);
    }
  };

  bool in_braces = false;
  bool in_backticks = false;
  int depth = 0;  // Of brackets within the braces.
  for (const sql::Token& token : *tokens) {
    if (token.kind != sql::Token::Kind::kSymbol) continue;
    if (std::ranges::count(token.text, '`') % 2 == 1) in_backticks = !in_backticks;
    if (in_backticks) continue;
    if (!in_braces) {
      if (token.text == ";") finish_at(token.offset);
      in_braces = token.text == "{";
      if (in_braces) append_until(token.offset);
    } else if (token.text == "}" || (token.text == "," && depth == 0)) {
      if (const auto column = Trim(take_until(token.offset)); !column.empty())
        columns.push_back(column);
      in_braces = token.text != "}";
      if (!in_braces) readings = WithChoice(readings, std::exchange(columns, {}));
    } else {
      if (token.text == "(" || token.text == "[") ++depth;
      if (token.text == ")" || token.text == "]") --depth;
    }
  }
  if (in_braces) throw BadInput("its SQL has a '{' with no '}'");
  finish_at(gold.size());
  return queries;
}

}  // namespace gtest_ctx::importers
