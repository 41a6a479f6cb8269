#include "cli/init/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>

#include "base/text.h"

namespace gtest_ctx::init {
namespace {

constexpr int kRowsRead = 100'000;
constexpr int kSubjectsPerTable = 1'000;

struct OwnedRowCount {
  int tables = 0;
  std::int64_t rows = 0;

  friend auto operator<=>(const OwnedRowCount&, const OwnedRowCount&) = default;
};

// A subject is text, which SQLite turns into a number only for a column that has a type.
void RequireComparable(const Table& table, const std::string& column, const Value& subject) {
  if (table.kind != Table::Kind::kTable || !subject.is_number()) return;
  if (!table.FindColumn(column)->type.empty()) return;
  throw BadInput(
      fmt::format("'{}.{}' holds numbers but has no type, so no subject would match it; declare "
                  "it INTEGER",
                  Excerpt(table.label), Excerpt(column)));
}

}  // namespace

const Database& AllRowsOf(db::Source& source) {
  const Database* all = source.Unrestricted();
  return all != nullptr ? *all : source.Reader({});
}

std::vector<std::string> BusiestSubjects(const Database& database,
                                         const std::vector<TableColumn>& columns) {
  std::map<std::string, OwnedRowCount> presence;
  for (const TableColumn& column : columns) {
    const Table& table = *database.catalogue().Find(column.table);
    const QueryResult counts = database.Run({fmt::format(
        "SELECT subject, count(*) FROM (SELECT {0} AS subject FROM {1} WHERE {0} IS NOT NULL "
        "LIMIT {2}) AS head GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {3}",
        QuoteIdentifier(column.column), table.Sql(), kRowsRead, kSubjectsPerTable)});
    for (const Row& row : counts.data.rows) {
      if (Trim(row[0].text).empty()) continue;
      RequireComparable(table, column.column, row[0]);
      OwnedRowCount& seen = presence[row[0].text];
      ++seen.tables;
      seen.rows += std::stoll(row[1].text);
    }
  }

  std::vector<std::string> subjects;
  for (const auto& entry : presence) subjects.push_back(entry.first);
  std::ranges::sort(subjects, [&](const std::string& left, const std::string& right) {
    return std::tie(presence.at(right), left) < std::tie(presence.at(left), right);
  });
  return subjects;
}

}  // namespace gtest_ctx::init
