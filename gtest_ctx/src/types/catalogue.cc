#include "gtest_ctx/catalogue.h"

#include <algorithm>

#include "gtest_ctx/database.h"

namespace gtest_ctx {

const Column* Table::FindColumn(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

std::string Table::Sql() const { return QuoteIdentifier(schema) + "." + QuoteIdentifier(name); }

const Table* Catalogue::Find(std::string_view name) const {
  auto found = std::ranges::find(tables, name, &Table::label);
  if (found == tables.end()) {
    found = std::ranges::find_if(
        tables, [&](const Table& table) { return table.schema + "." + table.name == name; });
  }
  return found == tables.end() ? nullptr : &*found;
}

}  // namespace gtest_ctx
