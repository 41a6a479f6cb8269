#include "db/sqlite/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "db/sqlite/virtual_tables.h"
#include "db/words.h"

namespace gtest_ctx::db::sqlite {
namespace {

// SQLite's names ignore case, and a constraint may spell one its own way.
template <typename Items>
auto* FindNamed(Items& items, const std::string& name) {
  const auto found = std::ranges::find_if(
      items, [&](const auto& item) { return AsciiLower(item.name) == AsciiLower(name); });
  return found == items.end() ? nullptr : &*found;
}

void ReadColumnsOf(const Connection& connection, Table& table) {
  std::map<int, std::string> key;
  for (const auto& row : connection.Execute(fmt::format(
           R"(SELECT name, type, "notnull", pk FROM pragma_table_xinfo({}) WHERE hidden <> 1)",
           QuoteLiteral(table.name)))) {
    Column& column = table.columns.emplace_back();
    column.name = row[0];
    column.type = row[1];
    column.kind = KindOfDeclared(row[1]);
    column.nullable = row[2] == "0";
    if (row[3] != "0") key[std::stoi(row[3])] = row[0];
  }
  for (const auto& part : key) table.primary_key.push_back(part.second);
  if (key.size() != 1) return;
  // Any other primary key may hold NULL.
  Column& column = *FindNamed(table.columns, table.primary_key.front());
  if (AsciiLower(column.type) == "integer") column.nullable = false;
}

void ReadUniqueKeysOf(const Connection& connection, Table& table) {
  std::map<std::string, std::vector<std::string>> indexes;
  for (const auto& row : connection.Execute(fmt::format(
           R"(SELECT i.name, c.name FROM pragma_index_list({}) i, pragma_index_info(i.name) c
              WHERE i."unique" AND NOT i.partial AND i.origin <> 'pk' ORDER BY i.name, c.seqno)",
           QuoteLiteral(table.name)))) {
    indexes[row[0]].push_back(row[1]);
  }
  for (const auto& index : indexes) {
    const bool on_expression = std::ranges::count(index.second, "") > 0;
    if (!on_expression) table.unique_keys.push_back(index.second);
  }
}

void ReadForeignKeysOf(const Connection& connection, const Catalogue& catalogue, Table& table) {
  std::map<int, ForeignKey> keys;
  for (
      const auto& row : connection.Execute(fmt::format(
          R"(SELECT id, "table", "from", "to", seq FROM pragma_foreign_key_list({}) ORDER BY id, seq)",
          QuoteLiteral(table.name)))) {
    const Table* target = FindNamed(catalogue.tables, row[1]);
    if (target == nullptr) continue;
    const std::size_t place = std::stoul(row[4]);
    const bool implicit = row[3].empty() && place < target->primary_key.size();
    const Column* to = FindNamed(target->columns, implicit ? target->primary_key[place] : row[3]);
    ForeignKey& key = keys[-std::stoi(row[0])];  // They are numbered from the last declared.
    key.target = target->label;
    key.columns.push_back(row[2]);
    if (to != nullptr) key.target_columns.push_back(to->name);
  }
  for (const auto& entry : keys) {
    const ForeignKey& key = entry.second;
    if (key.columns.size() == key.target_columns.size()) table.foreign_keys.push_back(key);
  }
}

// CHECK (column IN ('a', 'b'))
void ReadEnumerations(const std::string& definition, Table& table) {
  const std::string standard = ReplaceAll(definition, "`", "\"");
  const Words words(standard);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words.MatchesAt(i, {"check", "("}) || !words.MatchesAt(i + 3, {"in", "("})) continue;
    std::vector<std::string> labels;
    std::size_t at = i + 4;
    for (; words.Is(at, {"(", ","}) && words.IsKind(at + 1, sql::Token::Kind::kString); at += 2) {
      labels.push_back(words.Meaning(at + 1));
    }
    Column* column = FindNamed(table.columns, words.Meaning(i + 2));
    if (column != nullptr && words.MatchesAt(at, {")", ")"}))
      column->enum_labels = std::move(labels);
  }
}

}  // namespace

Value::Kind KindOfDeclared(std::string_view type) {
  const std::string lower = AsciiLower(type);
  const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  if (has("bool")) return Value::Kind::kBoolean;
  if (has("timestamp") || has("datetime")) return Value::Kind::kTimestamp;
  if (has("date")) return Value::Kind::kDate;
  if (has("json")) return Value::Kind::kJson;
  if (has("int") && !has("interval") && !has("point")) return Value::Kind::kInteger;
  if (has("real") || has("floa") || has("doub") || has("num") || has("dec"))
    return Value::Kind::kDecimal;
  return Value::Kind::kText;
}

Catalogue ReadCatalogue(const Connection& connection) {
  std::set<std::string> shadows;  // Their rows are read through the virtual table.
  for (const VirtualTable& table : ReadVirtualTables(connection)) {
    shadows.insert(table.shadow_tables.begin(), table.shadow_tables.end());
  }
  Catalogue catalogue;
  for (const auto& row : connection.Execute(R"(
      SELECT name, type, sql FROM sqlite_master
      WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name)")) {
    if (shadows.contains(AsciiLower(row[0]))) continue;
    Table table;
    table.schema = "main";
    table.name = table.label = row[0];
    table.kind = row[1] == "view" ? Table::Kind::kView : Table::Kind::kTable;
    try {
      ReadColumnsOf(connection, table);
    } catch (const BadInput&) {
      continue;  // Nobody can read a view of a dropped table, or a table of a missing extension.
    }
    ReadUniqueKeysOf(connection, table);
    ReadEnumerations(row[2], table);
    catalogue.tables.push_back(std::move(table));
  }
  std::ranges::sort(catalogue.tables, {}, &Table::label);
  for (Table& table : catalogue.tables) ReadForeignKeysOf(connection, catalogue, table);
  return catalogue;
}

}  // namespace gtest_ctx::db::sqlite
