#include "db/tables.h"

#include <fmt/format.h>

#include <set>

#include "base/hash.h"
#include "base/text.h"

namespace gtest_ctx::db {

Catalogue OnlyTables(const Catalogue& whole, const std::vector<std::string>& names,
                     const Location& where) {
  if (names.empty()) return whole;
  std::set<std::string> kept;
  for (const std::string& name : names) {
    if (const Table* table = whole.Find(name)) {
      kept.insert(table->label);
      continue;
    }
    std::vector<std::string> labels;
    for (const Table& table : whole.tables) labels.push_back(table.label);
    throw BadInput(where, fmt::format("'tables' lists '{}', which the database does not have{}",
                                      Excerpt(name), DidYouMean(name, labels)));
  }
  Catalogue part;
  for (const Table& table : whole.tables) {
    if (!kept.contains(table.label)) continue;
    std::erase_if(part.tables.emplace_back(table).foreign_keys,
                  [&](const ForeignKey& key) { return !kept.contains(key.target); });
  }
  return part;
}

std::string FingerprintSchema(const Catalogue& catalogue) {
  std::string text;
  for (const Table& table : catalogue.tables) {
    text += fmt::format("{} key {}\n", table.Sql(), fmt::join(table.primary_key, ","));
    for (const Column& column : table.columns) {
      text += fmt::format("{} {} {} {}\n", column.name, column.type, column.nullable,
                          fmt::join(column.enum_labels, ","));
    }
    for (const auto& key : table.unique_keys) text += fmt::format("{}\n", fmt::join(key, ","));
    for (const ForeignKey& key : table.foreign_keys) {
      text += fmt::format("{} to {}\n", fmt::join(key.columns, ","), key.target);
    }
  }
  return ShortHash(text);
}

}  // namespace gtest_ctx::db
