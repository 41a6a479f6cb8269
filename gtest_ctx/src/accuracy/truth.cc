#include "accuracy/truth.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "accuracy/cells.h"
#include "accuracy/execution.h"
#include "accuracy/ordering.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

// ", 1 DESC, 2 DESC", leaving out JSON, which has no order.
std::string TieBreakers(const ResultSet& result, std::string_view direction) {
  std::string keys;
  for (std::size_t column = 0; column < result.columns.size(); ++column) {
    const auto is_json = [&](const Row& row) { return row[column].kind == Value::Kind::kJson; };
    if (std::ranges::none_of(result.rows, is_json)) {
      keys += fmt::format(", {} {}", column + 1, direction);
    }
  }
  return keys;
}

// With ties broken one way in `ascending` and the other way in `descending`, a tie ends wherever
// both have given the same rows so far. Returns the ties that overlap the rows from `first` up to
// `last`, or nothing when the last of them goes on past the rows that were read.
std::optional<Truth> TiesInRange(ResultSet ascending, const ResultSet& descending,
                                 std::size_t first, std::size_t last) {
  Truth truth{.data = {.columns = std::move(ascending.columns)}, .ties = {}};
  std::uint64_t balance = 0;
  std::size_t start = 0;
  for (std::size_t end = 1; end <= std::min(ascending.rows.size(), descending.rows.size()); ++end) {
    balance += HashRow(ascending.rows[end - 1]) - HashRow(descending.rows[end - 1]);
    if (balance != 0) continue;
    if (end > first) {
      truth.ties.push_back({end - start, std::min(end, last) - std::max(start, first)});
      for (; start < end; ++start) truth.data.rows.push_back(std::move(ascending.rows[start]));
    }
    if (end >= last) return truth;
    start = end;
  }
  return std::nullopt;
}

// The database is asked, as it alone knows its aliases, hidden keys and collations.
std::optional<Truth> FindTies(const Ordering& ordering, const ResultSet& result, Query query,
                              const Database& database) {
  if (ordering.sorted.empty()) return std::nullopt;
  const std::size_t last = ordering.offset + result.rows.size();
  // Most ties are short, so a large table is seldom read whole.
  for (const std::string& limit : {fmt::format(" LIMIT {}", last + 1000), std::string()}) {
    const auto run = [&](std::string_view direction) {
      query.sql = ordering.sorted + TieBreakers(result, direction) + limit;
      return database.Run(query);
    };
    QueryResult ascending = run("ASC");
    const QueryResult descending = run("DESC");
    if (ascending.error || descending.error) return std::nullopt;
    std::optional<Truth> truth =
        TiesInRange(std::move(ascending.data), descending.data, ordering.offset, last);
    // Breaking ties can change the rows themselves, as under DISTINCT ON.
    if (truth && CompareResult(*truth, result, std::nullopt).correct) return truth;
  }
  return std::nullopt;
}

}  // namespace

std::size_t Truth::size() const {
  std::size_t places = 0;
  for (const Tie& tie : ties) places += tie.places;
  return places;
}

Truth Unordered(ResultSet data) {
  const std::size_t rows = data.rows.size();
  return {.data = std::move(data), .ties = {{rows, rows}}};
}

Truth RunTruth(const Query& query, const Database& database, const Location& where) {
  QueryResult result = database.Run(query);
  if (result.error) {
    throw BadInput(where, fmt::format("the truth fails: {}; mend its SQL: {}",
                                      Excerpt(result.error->message), Excerpt(query.sql)));
  }
  const std::optional<Ordering> ordering = FindOrdering(query.sql, database.engine());
  if (!ordering || result.data.rows.empty()) return Unordered(std::move(result.data));
  if (auto truth = FindTies(*ordering, result.data, query, database)) return *std::move(truth);
  std::vector<Tie> one_order(result.data.rows.size(), {1, 1});
  return {.data = std::move(result.data), .ties = std::move(one_order)};
}

std::string Listed(const std::string& label, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  const auto shown = std::span(items).first(std::min(items.size(), kMostListed));
  const std::string text = fmt::format("{} {}", label, fmt::join(shown, ", "));
  const std::size_t rest = items.size() - shown.size();
  return rest == 0 ? text : fmt::format("{} and {} more", text, rest);
}

}  // namespace gtest_ctx::accuracy
