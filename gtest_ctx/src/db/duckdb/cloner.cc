#include "db/duckdb/cloner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "base/interrupt.h"
#include "base/text.h"
#include "db/duckdb/catalogue.h"
#include "db/duckdb/definition.h"
#include "db/duckdb/watchdog.h"
#include "db/words.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db::duckdb {
namespace {

using Constraints = TableDefinition::Constraints;

constexpr std::string_view kCopyAlias = R"("gtest_ctx copy")";

// An expression whose value differs from the column's, and can be stored in it.
std::string ScrambledValue(const Column& column) {
  const std::string name = "kept." + QuoteIdentifier(column.name);
  const std::string noise = fmt::format("md5(concat(uuid(), {}))", name);
  if (column.type == "VARCHAR" || column.type == "UUID" || column.type == "BLOB") {
    return fmt::format("CAST({} AS {})", noise, column.type);
  }
  if (column.type == "JSON") return fmt::format("to_json({})", noise);
  if (column.kind == Value::Kind::kBoolean) return name + " IS NOT TRUE";
  std::string other = "NULL";
  if (column.kind == Value::Kind::kInteger || column.kind == Value::Kind::kDecimal) other = "0";
  if (column.kind == Value::Kind::kDate || column.kind == Value::Kind::kTimestamp) {
    other = "DATE '2000-01-01'";
  }
  if (!column.enum_labels.empty()) other = QuoteLiteral(column.enum_labels.front());
  if (column.type.ends_with("[]")) other = "[]";
  return fmt::format("CASE WHEN {} IS NULL THEN {} END", name, other);
}

// Each after those that its foreign keys point to.
std::vector<const Table*> ParentsFirst(const Catalogue& catalogue) {
  std::vector<const Table*> order;
  std::set<const Table*> seen;
  const auto add = [&](const auto& again, const Table& table) -> void {
    if (table.kind != Table::Kind::kTable || !seen.insert(&table).second) return;
    for (const ForeignKey& key : table.foreign_keys) again(again, *catalogue.Find(key.target));
    order.push_back(&table);
  };
  for (const Table& table : catalogue.tables) add(add, table);
  return order;
}

class CopyWriter {
 public:
  CopyWriter(const Original& original, const Selection& selection, const Catalogue& visible)
      : original_(original),
        selection_(selection),
        visible_(visible),
        tables_(ParentsFirst(original.catalogue)) {}

  Doubts Write(const std::filesystem::path& file) {
    CopyTables(file);
    const Connection copy(Instance(file, Instance::Mode::kWrite));
    const Watchdog until_interrupted(copy, Deadline::max());
    copy.Execute(original_.clock_macros);
    for (const Table& table : original_.catalogue.tables) {
      if (table.kind == Table::Kind::kView && FilterOf(table) != kEveryRow) Narrow(copy, table);
    }
    doubts_.merge(FindSelectionDoubts(selection_, original_.catalogue, [&](const std::string& sql) {
      return !copy.Rows(sql).empty();
    }));
    SpreadDoubts(copy);
    if (!selection_.tables.empty()) KeepOnlyVisible(copy);
    copy.Execute("CHECKPOINT");
    return std::move(doubts_);
  }

 private:
  bool IsVisible(const Table& table) const { return visible_.Find(table.label) != nullptr; }

  std::string FilterOf(const Table& table) const {
    const auto filter = selection_.filters.find(table.label);
    return filter == selection_.filters.end() ? kEveryRow : filter->second;
  }

  // The original is attached under its own name, which its views may use.
  void CopyTables(const std::filesystem::path& file) {
    const std::vector<std::string> about =
        Connection(Instance(original_.file, Instance::Mode::kLocked))
            .Rows(
                "SELECT database_name, rtrim(tags['storage_version'], '+') "
                "FROM duckdb_databases() WHERE database_name = current_database()")[0];
    name_ = QuoteIdentifier(about[0]);
    const Connection attached(Instance({}, Instance::Mode::kWrite));
    const Watchdog until_interrupted(attached, Deadline::max());
    attached.Execute(fmt::format(
        "SET temp_directory = {5}; ATTACH {0} AS {1} (READ_ONLY); "
        "ATTACH {2} AS {3} (STORAGE_VERSION {4}); COPY FROM DATABASE {1} TO {3} (SCHEMA); USE {1}",
        QuoteLiteral(std::filesystem::absolute(original_.file).string()), name_,
        QuoteLiteral(file.string()), kCopyAlias, QuoteLiteral(about[1]),
        QuoteLiteral(file.string() + ".tmp")));
    attached.Execute(original_.clock_macros);
    definitions_ = ReadDefinitions(attached);
    const sql::duckdb::TextRows indexes =
        attached.Rows("SELECT sql FROM duckdb_indexes() WHERE database_name = current_database()");

    attached.Execute(fmt::format("USE {}", kCopyAlias));
    for (auto table = tables_.rbegin(); table != tables_.rend(); ++table) {
      attached.Execute("DROP TABLE " + (*table)->Sql());
    }
    for (const Table* table : tables_) CopyTable(attached, *table);
    // A unique one may not hold over scrambled values, and no result depends on it.
    for (const auto& index : indexes) attached.Try(index[0]);
    attached.Execute(fmt::format("CHECKPOINT {}", kCopyAlias));
  }

  // Constraints cannot be switched off, so a table keeps as many as its remaining rows allow.
  void CopyTable(const Connection& attached, const Table& table) {
    TableDefinition definition(definitions_.at(table.Sql()), table.columns.size());
    const std::string insert = InsertSql(table, definition);
    const bool has_hidden_parent = std::ranges::any_of(
        table.foreign_keys, [&](const auto& key) { return visible_.Find(key.target) == nullptr; });
    std::optional<std::string> error;
    for (const Constraints kept :
         {Constraints::kAll, Constraints::kNoForeignKeys, Constraints::kNone}) {
      if (kept == Constraints::kAll && has_hidden_parent) continue;
      error = attached.Try(fmt::format("CREATE TABLE {} ({}); {} USE {}; {}", table.Sql(),
                                       definition.Body(kept), CommentsSql(table), name_, insert));
      if (Interrupted()) throw Outage("interrupted while copying the database");
      attached.Execute(fmt::format("USE {}", kCopyAlias));
      if (!error) {
        if (kept == Constraints::kNone) DoubtDescriptions(table);
        return;
      }
      attached.Execute(fmt::format("DROP TABLE IF EXISTS {}.{}", kCopyAlias, table.Sql()));
    }
    throw BadInput(sql::duckdb::FirstLineOf(error.value_or("")));
  }

  // Makes a scrambled column of `definition` a stored one.
  std::string InsertSql(const Table& table, TableDefinition& definition) const {
    const auto scrambled = selection_.scrambled.find(table.label);
    std::vector<std::string> values;
    bool has_rowid = true;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const Column& column = table.columns[i];
      has_rowid = has_rowid && AsciiLower(column.name) != "rowid";
      if (scrambled != selection_.scrambled.end() && scrambled->second.contains(column.name)) {
        definition.MakeStored(i);
        values.push_back(ScrambledValue(column));
      } else if (!definition.IsGenerated(i)) {
        values.push_back("kept." + QuoteIdentifier(column.name));
      }
    }
    const std::string filter = NeedsRows(table) ? FilterOf(table) : kNoRow;
    // A filter with a subquery becomes a join, which may give the rows in another order.
    return fmt::format("INSERT INTO {0}.{1} SELECT {2} FROM {1} AS kept WHERE {3}{4}", kCopyAlias,
                       table.Sql(), fmt::join(values, ", "), filter,
                       has_rowid && filter != kEveryRow ? " ORDER BY kept.rowid" : "");
  }

  bool NeedsRows(const Table& table) const {
    return IsVisible(table) || !selection_.rechecked.empty() ||
           std::ranges::count(visible_.tables, Table::Kind::kView, &Table::kind) > 0;
  }

  void DoubtDescriptions(const Table& table) {
    for (const char* name : {"describe", "pragma_table_info", "pragma_show"}) {
      doubts_[name] = fmt::format(
          "it describes a table, and the copy of '{}' lacks the constraints that its scrambled "
          "columns would break",
          table.label);
    }
  }

  void Narrow(const Connection& copy, const Table& view) const {
    std::vector<std::string> columns;
    for (const Column& column : view.columns) columns.push_back(QuoteIdentifier(column.name));
    copy.Execute(
        fmt::format("CREATE OR REPLACE VIEW {} AS SELECT * FROM ({}\n) AS kept({}) WHERE {}; {}",
                    view.Sql(), QueryOfView(definitions_.at(view.Sql())), fmt::join(columns, ", "),
                    FilterOf(view), CommentsSql(view)));
  }

  // Adds the views and macros whose text names anything doubted.
  void SpreadDoubts(const Connection& copy) {
    if (doubts_.empty()) return;
    const sql::duckdb::TextRows readers = copy.Rows(
        "SELECT view_name, sql FROM duckdb_views() WHERE NOT internal UNION ALL "
        "SELECT function_name, macro_definition FROM duckdb_functions() "
        "WHERE NOT internal AND database_name = current_database()");
    for (std::size_t known = 0; known != doubts_.size();) {
      known = doubts_.size();
      for (const auto& reader : readers) {
        for (const auto& [name, doubt] : doubts_) {
          if (MentionsName(reader[1], name)) doubts_.try_emplace(reader[0], doubt);
        }
      }
    }
  }

  // DuckDB has no privileges, so what a reader may not see must not be there.
  void KeepOnlyVisible(const Connection& copy) const {
    std::string drops;
    for (const auto& [name, definition] : definitions_) {
      const bool stays = std::ranges::count(visible_.tables, name, &Table::Sql) > 0;
      if (!stays && definition.starts_with("CREATE VIEW")) drops += "DROP VIEW " + name + ";";
    }
    for (auto table = tables_.rbegin(); table != tables_.rend(); ++table) {
      if (!IsVisible(**table)) drops += "DROP TABLE " + (*table)->Sql() + ";";
    }
    std::vector<Table> views_of_hidden_tables;
    for (const Table& view : visible_.tables) {
      if (view.kind != Table::Kind::kView) continue;
      copy.Execute("BEGIN;" + drops);
      if (copy.Try("DESCRIBE SELECT * FROM " + view.Sql())) views_of_hidden_tables.push_back(view);
      copy.Execute("ROLLBACK");
    }
    StoreViews(copy, views_of_hidden_tables);
    copy.Execute(drops);
  }

  const Original& original_;
  const Selection& selection_;
  const Catalogue& visible_;
  const std::vector<const Table*> tables_;
  std::string name_;  // Of the original, quoted.
  std::map<std::string, std::string> definitions_;
  Doubts doubts_;
};

}  // namespace

Doubts WriteCopy(const Original& original, const Selection& selection, const Catalogue& visible,
                 const std::filesystem::path& copy) {
  try {
    return CopyWriter(original, selection, visible).Write(copy);
  } catch (const BadInput&) {
    if (Interrupted()) throw Outage("interrupted while copying the database");
    throw;
  }
}

void StoreViews(const Connection& database, const std::vector<Table>& views) {
  for (Table table : views) {
    const std::string stored = QuoteIdentifier(table.schema) + R"(."gtest_ctx stored")";
    table.kind = Table::Kind::kTable;
    if (const std::optional<std::string> error = database.Try(
            fmt::format("CREATE TABLE {0} AS SELECT * FROM {1}; DROP VIEW {1}; ALTER TABLE {0} "
                        "RENAME TO {2}; {3}",
                        stored, table.Sql(), QuoteIdentifier(table.name), CommentsSql(table)))) {
      throw BadInput(fmt::format("cannot read the rows of the view '{}': {}",
                                 Printable(table.label), sql::duckdb::FirstLineOf(*error)));
    }
  }
}

}  // namespace gtest_ctx::db::duckdb
