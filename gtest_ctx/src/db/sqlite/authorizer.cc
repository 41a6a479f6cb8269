#include "db/sqlite/authorizer.h"

#include <fmt/format.h>

#include <string_view>

#include "base/text.h"
#include "db/sqlite/virtual_tables.h"

namespace gtest_ctx::db::sqlite {
namespace {

std::string Lowered(const char* name) { return name == nullptr ? "" : AsciiLower(name); }

// The pragmas that only describe, which a SELECT can read as pragma_table_info(...) and so on.
bool IsDescriptive(const std::string& pragma) {
  static const std::set<std::string_view> kPragmas = {
      "foreign_key_list", "index_info", "index_list", "index_xinfo", "table_info", "table_xinfo"};
  return kPragmas.contains(pragma);
}

bool MayRead(const Visibility& visible, const std::string& table, const std::string& column,
             const std::string& within) {
  if (!visible.hidden.contains(table) || visible.indexed_columns.contains({table, column})) {
    return true;
  }
  // SQLite names no view when it asks about a table from which no column is taken.
  return visible.behind_views.contains(table) &&
         (column.empty() || visible.behind_views.contains(within));
}

int Decide(void* context, int action, const char* first, const char* second,
           const char* /*database*/, const char* within) {
  const auto& visible = *static_cast<const std::optional<Visibility>*>(context);
  const auto allow_if = [](bool allowed) { return allowed ? SQLITE_OK : SQLITE_DENY; };
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE:
      return SQLITE_OK;
    case SQLITE_FUNCTION:
      return allow_if(Lowered(second) != "load_extension" && Lowered(second) != "fts3_tokenizer");
    case SQLITE_READ:
      // A virtual table reads sqlite_master's ROWID as it declares itself.
      return allow_if(!visible ||
                      (Lowered(first) == "sqlite_master" && Lowered(second) == "rowid") ||
                      MayRead(*visible, Lowered(first), Lowered(second), Lowered(within)));
    case SQLITE_UPDATE:  // Part of that declaration too. The file is open for reading only.
      return allow_if(Lowered(first) == "sqlite_master");
    case SQLITE_PRAGMA:
      return allow_if(Lowered(first) == "data_version" ||  // Full-text tables ask for it.
                      (IsDescriptive(Lowered(first)) &&
                       (!visible || !visible->hidden.contains(Lowered(second)))));
    default:
      return SQLITE_DENY;
  }
}

}  // namespace

Visibility::Visibility(const Connection& connection, const Catalogue& whole,
                       const Catalogue& visible)
    : hidden{"sqlite_master", "sqlite_schema", "sqlite_sequence", "sqlite_stat1",
             "sqlite_stat4",  "sqlite_stmt",   "dbstat"} {
  for (const Table& table : whole.tables) {
    if (visible.Find(table.label) == nullptr) hidden.insert(AsciiLower(table.name));
  }
  const auto note = [](void* names, int action, const char* table, const char* /*column*/,
                       const char* /*database*/, const char* within) {
    if (action == SQLITE_READ) static_cast<std::set<std::string>*>(names)->insert(Lowered(table));
    if (within != nullptr) static_cast<std::set<std::string>*>(names)->insert(Lowered(within));
    return SQLITE_OK;
  };
  sqlite3_set_authorizer(connection.get(), note, &behind_views);
  for (const Table& table : visible.tables) {
    if (table.kind == Table::Kind::kView)
      connection.Execute("EXPLAIN SELECT * FROM " + table.Sql());
  }
  sqlite3_set_authorizer(connection.get(), nullptr, nullptr);

  // A virtual table reads its rows with statements of its own, which are authorised like any other.
  for (const VirtualTable& table : ReadVirtualTables(connection)) {
    if (hidden.contains(table.name) && !behind_views.contains(table.name)) {
      hidden.insert(table.shadow_tables.begin(), table.shadow_tables.end());
    } else if (table.content && !table.content->empty()) {
      behind_views.insert(*table.content);
      indexed_columns.emplace(*table.content, table.content_rowid);
      for (const auto& column : connection.Execute(fmt::format(
               "SELECT lower(name) FROM pragma_table_info({}) UNION "
               "SELECT lower(name) FROM pragma_table_info({}) WHERE pk",  // Another name for rowid.
               QuoteLiteral(table.name), QuoteLiteral(*table.content)))) {
        indexed_columns.emplace(*table.content, column[0]);
      }
    }
  }
}

void Authorize(const Connection& connection, const std::optional<Visibility>& visible) {
  sqlite3_set_authorizer(connection.get(), Decide,
                         const_cast<std::optional<Visibility>*>(&visible));
}

}  // namespace gtest_ctx::db::sqlite
