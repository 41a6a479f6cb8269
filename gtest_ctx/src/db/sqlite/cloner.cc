#include "db/sqlite/cloner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/text.h"
#include "db/sqlite/virtual_tables.h"
#include "db/words.h"

namespace gtest_ctx::db::sqlite {
namespace {

void DropTriggers(const Connection& copy) {
  for (const auto& row : copy.Execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")) {
    copy.Execute("DROP TRIGGER " + QuoteIdentifier(row[0]));
  }
}

// SQLite keeps only the whole CREATE VIEW, whose query follows the first AS.
void NarrowView(const Connection& copy, const Table& view, const std::string& filter) {
  const std::string whole = QuoteIdentifier(view.name + " unfiltered");
  std::vector<std::string> columns;
  for (const Column& column : view.columns) columns.push_back(QuoteIdentifier(column.name));
  const std::string stored =
      copy.Execute("SELECT sql FROM sqlite_master WHERE name = " + QuoteLiteral(view.name))[0][0];
  const Words words(stored);
  std::size_t as = 0;
  while (as < words.size() && !words.Is(as, {"as"})) ++as;
  if (as == words.size()) throw BadInput(fmt::format("cannot read the view '{}'", view.name));
  copy.Execute(
      fmt::format("DROP VIEW {0}; CREATE VIEW {0}({1}) AS WITH {2}({1}) AS ({3}\n) "
                  "SELECT * FROM {2} AS kept WHERE {4}",
                  QuoteIdentifier(view.name), fmt::join(columns, ", "), whole,
                  stored.substr(words.EndOf(as)), filter));
}

void CopyWhole(const Connection& original, const Connection& copy) {
  original.CopyTo(copy);
  copy.Execute("PRAGMA journal_mode = MEMORY");  // The original may have been in WAL mode.
  copy.Execute("PRAGMA ignore_check_constraints = ON");
  DropTriggers(copy);
}

[[noreturn]] void ThrowFailureOf(const Connection& connection) {
  const int code = sqlite3_errcode(connection.get());
  if (code == SQLITE_FULL || code == SQLITE_IOERR) {
    throw Outage("cannot copy the database: " + connection.error());
  }
  throw BadInput(Printable(connection.error()));
}

Prepared PrepareOn(const Connection& connection, const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    ThrowFailureOf(connection);
  }
  return Prepared(statement);
}

// Runs `write` on the copy with each row that `read` gives on the original.
void ForEachRowOf(const Connection& original, const std::string& read, const Connection& copy,
                  const std::string& write) {
  const Prepared reader = PrepareOn(original, read);
  const Prepared writer = PrepareOn(copy, write);
  int status = 0;
  while ((status = sqlite3_step(reader.get())) == SQLITE_ROW) {
    for (int i = 0; i < sqlite3_column_count(reader.get()); ++i) {
      sqlite3_bind_value(writer.get(), i + 1, sqlite3_column_value(reader.get(), i));
    }
    if (sqlite3_step(writer.get()) != SQLITE_DONE) ThrowFailureOf(copy);
    sqlite3_reset(writer.get());
  }
  if (status != SQLITE_DONE) ThrowFailureOf(original);
}

// Each row keeps its rowid, and so its place.
void Refill(const Connection& original, const Connection& copy, const Table& table,
            const std::string& filter) {
  std::vector<std::string> columns;
  for (const auto& row : original.Execute(
           fmt::format("SELECT '_rowid_' FROM pragma_table_list({0}) WHERE NOT wr "
                       "UNION ALL SELECT name FROM pragma_table_xinfo({0}) WHERE hidden = 0",
                       QuoteLiteral(table.name)))) {
    columns.push_back(QuoteIdentifier(row[0]));
  }
  ForEachRowOf(original,
               fmt::format("SELECT {} FROM {} AS kept WHERE {}", fmt::join(columns, ", "),
                           table.Sql(), filter),
               copy,
               fmt::format("INSERT INTO {} ({}) VALUES ({})", table.Sql(), fmt::join(columns, ", "),
                           fmt::join(std::vector(columns.size(), '?'), ", ")));
}

// A virtual table may not hold the values that its rows were made from.
void DeleteOthers(const Connection& original, const Connection& copy, const Table& table,
                  const std::string& filter) {
  ForEachRowOf(
      original,
      fmt::format("SELECT _rowid_ FROM {} AS kept WHERE ({}) IS NOT TRUE", table.Sql(), filter),
      copy, fmt::format("DELETE FROM {} WHERE _rowid_ = ?", table.Sql()));
}

// Gives a value that differs from the old one, and has its type. Of the columns of a STRICT table,
// only a BLOB takes no integer in place of NULL.
void ScrambleColumn(const Connection& copy, const Table& table, const std::string& column) {
  const bool is_blob = AsciiLower(table.FindColumn(column)->type) == "blob";
  copy.Execute(fmt::format(
      "UPDATE {0} SET {1} = CASE typeof({1}) WHEN 'text' THEN 's' || hex(randomblob(16)) "
      "WHEN 'blob' THEN randomblob(16) WHEN 'integer' THEN random() WHEN 'real' THEN random() / "
      "3.0 ELSE {2} END",
      table.Sql(), QuoteIdentifier(column), is_blob ? "randomblob(16)" : "random()"));
}

}  // namespace

Doubts Cloner::Make(const Selection& selection, const Connection& copy, Layout layout) {
  const Connection original(original_, Connection::Mode::kRead, clock_);
  const std::vector<VirtualTable> virtual_tables = ReadVirtualTables(original);
  std::vector<std::pair<const Table*, const std::string*>> filtered;
  std::set<const Table*> refilled;
  for (const Table& table : catalogue_.tables) {
    const auto filter = selection.filters.find(table.label);
    if (filter == selection.filters.end() || filter->second == kEveryRow) continue;
    filtered.emplace_back(&table, &filter->second);
    if (table.kind != Table::Kind::kView && filter->second != kNoRow &&
        std::ranges::count(virtual_tables, AsciiLower(table.name), &VirtualTable::name) == 0) {
      refilled.insert(&table);
    }
  }
  const bool is_compact = layout == Layout::kCompact && !refilled.empty();
  CopyWhole(Connection(is_compact ? SkeletonWithout(refilled) : original_, Connection::Mode::kRead,
                       clock_),
            copy);

  original.Execute("BEGIN");
  copy.Execute("BEGIN");
  for (const auto& [table, filter] : filtered) {
    if (!refilled.contains(table)) continue;
    if (!is_compact) copy.Execute("DELETE FROM " + table->Sql());
    Refill(original, copy, *table, *filter);
  }
  for (const auto& [table, filter] : filtered) {
    if (table->kind == Table::Kind::kView) {
      NarrowView(copy, *table, *filter);
    } else if (*filter == kNoRow) {
      copy.Execute("DELETE FROM " + table->Sql());
    } else if (!refilled.contains(table)) {
      DeleteOthers(original, copy, *table, *filter);
    }
  }
  for (const auto& [label, columns] : selection.scrambled) {
    const Table* table = catalogue_.Find(label);
    if (table == nullptr || table->kind == Table::Kind::kView) continue;
    for (const std::string& column : columns) ScrambleColumn(copy, *table, column);
  }
  RebuildFullTextIndexes(copy);
  copy.Execute("COMMIT");
  return FindSelectionDoubts(selection, catalogue_,
                             [&](const std::string& sql) { return !copy.Execute(sql).empty(); });
}

const std::filesystem::path& Cloner::SkeletonWithout(const std::set<const Table*>& tables) {
  if (const auto found = skeletons_.find(tables); found != skeletons_.end()) return found->second;
  const std::filesystem::path emptied = new_file_();
  std::filesystem::path file = new_file_();
  {
    const Connection copy(emptied, Connection::Mode::kWrite, clock_);
    CopyWhole(Connection(original_, Connection::Mode::kRead, clock_), copy);
    copy.Execute("PRAGMA journal_mode = OFF; PRAGMA secure_delete = OFF; BEGIN");
    for (const Table* table : tables) copy.Execute("DELETE FROM " + table->Sql());
    // A VACUUM in place would renumber the rows of the other tables.
    copy.Execute("COMMIT; VACUUM INTO " + QuoteLiteral(std::filesystem::absolute(file).string()));
  }
  std::filesystem::remove(emptied);
  return skeletons_[tables] = std::move(file);
}

}  // namespace gtest_ctx::db::sqlite
