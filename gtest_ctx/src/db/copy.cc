#include "db/copy.h"

#include <fmt/format.h>

namespace gtest_ctx::db {

Doubts FindSelectionDoubts(const Selection& selection, const Catalogue& catalogue,
                           const std::function<bool(const std::string& sql)>& has_row) {
  Doubts doubts;
  for (const Table& table : catalogue.tables) {
    const bool is_derived =
        table.kind == Table::Kind::kView || table.kind == Table::Kind::kMaterializedView;
    if (table.kind == Table::Kind::kForeign && selection.scrambled.contains(table.label)) {
      doubts[table.name] = fmt::format(
          "'{}' is a foreign table, whose hidden columns cannot be scrambled", table.label);
    }
    if (table.kind == Table::Kind::kView && selection.scrambled.contains(table.label)) {
      doubts[table.name] = fmt::format(
          "'{}' is a view, whose columns cannot be scrambled; hide its table's column instead",
          table.label);
    }
    if (!selection.rechecked.contains(table.label)) continue;
    if (is_derived) {
      doubts[table.name] = fmt::format(
          "'{}' is a view whose rule reads other rows; give the rule to its table instead",
          table.label);
    } else if (has_row(fmt::format("SELECT 1 FROM {} AS kept WHERE NOT coalesce({}, false) LIMIT 1",
                                   table.Sql(), selection.filters.at(table.label)))) {
      doubts[table.name] = fmt::format(
          "the rule for '{}' selects other rows once only the caller's are left; let the caller "
          "read the rows that the rule reads",
          table.label);
    }
  }
  return doubts;
}

}  // namespace gtest_ctx::db
