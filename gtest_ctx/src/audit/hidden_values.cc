#include "audit/hidden_values.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "base/text.h"
#include "db/words.h"
#include "types/dialect.h"

namespace gtest_ctx::audit {
namespace {

// A table of the FROM clause. Names here are in lower case.
struct FromItem {
  const Table* table;
  std::string alias;
};

// `name`, `a.name` or `a.b.name`, where the name may be `*`.
struct DottedName {
  std::string qualifier;
  std::string name;  // Empty if there is none.
};

DottedName ReadDottedName(const db::Words& words, std::size_t& at) {
  DottedName read;
  for (; words.IsName(at) && words.Is(at + 1, {"."}); at += 2) {
    read.qualifier = AsciiLower(words.Meaning(at));
  }
  if (words.IsName(at) || words.Is(at, {"*"})) read.name = AsciiLower(words.Meaning(at++));
  return read;
}

bool HasColumn(const Table& table, const std::string& name) {
  return std::ranges::any_of(table.columns,
                             [&](const Column& it) { return AsciiLower(it.name) == name; });
}

bool IsOneSelect(const db::Words& words) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words.Is(at - 1, {";"}) || words.Is(at, {"select", "union", "intersect", "except", "minus",
                                                 "pivot", "unpivot", "match_recognize"})) {
      return false;
    }
  }
  return words.Is(0, {"select"});
}

// Adds each table that the name at `at` may mean. False for a view, a function or a column list.
bool ReadStoredTable(const db::Words& words, std::size_t at, const Catalogue& catalogue,
                     std::vector<FromItem>& from) {
  const DottedName named = ReadDottedName(words, at);
  if (words.Is(at, {"as"})) ++at;
  const bool has_alias = words.IsName(at) && !words.Is(at, {"where", "on", "using"});
  const std::string alias = has_alias ? AsciiLower(words.Meaning(at++)) : "";
  if (at < words.size() && !words.IsName(at) && !words.Is(at, {",", ";"}) &&
      !words.IsKind(at, sql::Token::Kind::kNumber)) {
    return false;
  }
  const std::size_t before = from.size();
  for (const Table& table : catalogue.tables) {
    if (AsciiLower(table.name) != named.name) continue;
    if (!named.qualifier.empty() && AsciiLower(table.schema) != named.qualifier) continue;
    if (table.kind != Table::Kind::kTable && table.kind != Table::Kind::kPartition) return false;
    from.push_back({&table, alias});
  }
  return from.size() > before;
}

// Of the FROM at `at`. Empty unless it lists stored tables alone.
std::vector<FromItem> ReadFrom(const db::Words& words, std::size_t at, const Catalogue& catalogue) {
  std::vector<FromItem> from;
  for (; at < words.size(); ++at) {
    if (words.Is(at, {"where", "group", "order"}) && !words.Is(at - 1, {"."})) break;
    if (words.Is(at, {"("})) at = words.Closing(at);
    if (words.Is(at, {"from", "join", ","}) && !ReadStoredTable(words, at + 1, catalogue, from)) {
      return {};
    }
  }
  return from;
}

// A name that is no column can be a whole row, or a function of one.
bool IsStoredColumn(const DottedName& column, const std::vector<FromItem>& from) {
  bool is_found = false;
  for (const auto& [table, alias] : from) {
    const bool is_named = column.qualifier == alias || column.qualifier == AsciiLower(table->name);
    if (!column.qualifier.empty() && !is_named) continue;
    const bool has_it = column.name == "*" || HasColumn(*table, column.name);
    if (!column.qualifier.empty() && !has_it) return false;
    is_found |= has_it;
  }
  return is_found;
}

// The tables whose columns the statement gives under their own names. Empty if it may do more.
std::vector<FromItem> PlainlySelectedTables(const db::Words& words, const Catalogue& catalogue) {
  if (!IsOneSelect(words)) return {};
  std::size_t at = words.Is(1, {"distinct"}) ? 1 : 0;
  std::vector<DottedName> columns;
  while (columns.empty() || words.Is(at, {","})) columns.push_back(ReadDottedName(words, ++at));
  if (!words.Is(at, {"from"})) return {};
  std::vector<FromItem> from = ReadFrom(words, at, catalogue);
  const auto is_stored = [&](const DottedName& it) { return IsStoredColumn(it, from); };
  if (!std::ranges::all_of(columns, is_stored)) return {};
  return from;
}

}  // namespace

void MaskHiddenValues(const std::string& sql, Engine engine, const ScopePolicy& policy,
                      const Catalogue& catalogue, ResultSet& rows) {
  const std::vector<FromItem> from =
      PlainlySelectedTables(db::Words(ScanFor(engine, sql)), catalogue);
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    const std::string name = AsciiLower(rows.columns[i]);
    const auto hides_it = [&](const TableColumn& it) { return AsciiLower(it.column) == name; };
    if (IsStoredColumn({"", name}, from) && std::ranges::none_of(policy.hidden, hides_it)) continue;
    for (Row& row : rows.rows) row.at(i) = {Value::Kind::kText, kHiddenValue};
  }
}

}  // namespace gtest_ctx::audit
