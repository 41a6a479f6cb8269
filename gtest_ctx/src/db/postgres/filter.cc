#include "db/postgres/filter.h"

#include <fmt/format.h>

#include <map>
#include <utility>
#include <vector>

namespace gtest_ctx::db::postgres {
namespace {

// Each view or parent table, and a relation that its rows come from.
constexpr const char* kReadsRelation = R"(
    SELECT ev_class AS reader, refobjid AS source
    FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass
    WHERE d.refclassid = 'pg_class'::regclass AND refobjid <> ev_class AND ev_class >= 16384
    UNION SELECT inhparent, inhrelid FROM pg_inherits)";

std::string RegclassOf(const Table& table) { return QuoteLiteral(table.Sql()) + "::regclass"; }

std::string DefinitionOf(Connection& copy, const Table& view) {
  std::string definition =
      copy.Execute(fmt::format("SELECT pg_get_viewdef({})", RegclassOf(view)))[0][0];
  definition.pop_back();  // Its semicolon.
  return definition;
}

const std::string* FilterOf(const RowFilters& filters, const Table& table) {
  const auto found = filters.find(table.label);
  return found == filters.end() ? nullptr : &found->second;
}

bool IsStale(Connection& copy, const Table& view) {
  const Reply reply = copy.Try(
      fmt::format("SELECT (SELECT array_agg(v::text ORDER BY v::text) FROM {} v) IS DISTINCT FROM"
                  "       (SELECT array_agg(v::text ORDER BY v::text) FROM ({}) v)",
                  view.Sql(), DefinitionOf(copy, view)));
  return IsError(reply) || *PQgetvalue(reply.get(), 0, 0) == 't';
}

// Those that others are built on come first.
std::vector<const Table*> MaterializedViews(Connection& copy, const Catalogue& catalogue) {
  std::vector<const Table*> views;
  for (const auto& row : copy.Execute(fmt::format(R"(
      WITH RECURSIVE reads AS ({}), depths(relation, depth) AS (
        SELECT oid, 0 FROM pg_class WHERE relkind = 'm'
        UNION SELECT reader, depth + 1 FROM depths JOIN reads ON source = relation WHERE depth < 100)
      SELECT nspname || '.' || relname
      FROM depths JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'm' AND relispopulated GROUP BY 1 ORDER BY max(depth))",
                                                  kReadsRelation))) {
    if (const Table* view = catalogue.Find(row[0])) views.push_back(view);
  }
  return views;
}

// No statement deletes from a materialised view, but its storage is a table's.
void DeleteFromMaterializedView(Connection& copy, const Table& view, const std::string& filter) {
  copy.Execute(fmt::format(R"(
      UPDATE pg_class SET relkind = 'r', relhasrules = false WHERE oid = {0};
      DELETE FROM {1} AS kept WHERE ({2}) IS NOT TRUE;
      UPDATE pg_class SET relkind = 'm', relhasrules = true WHERE oid = {0})",
                           RegclassOf(view), view.Sql(), filter));
}

void NarrowView(Connection& copy, const Table& view, const std::string& filter) {
  const std::string options =
      copy.Execute(fmt::format("SELECT 'WITH (' || array_to_string(reloptions, ', ') || ')' "
                               "FROM pg_class WHERE oid = {}",
                               RegclassOf(view)))[0][0];
  copy.Execute(fmt::format("CREATE OR REPLACE VIEW {} {} AS SELECT * FROM ({}) AS kept WHERE {}",
                           view.Sql(), options, DefinitionOf(copy, view), filter));
}

// A foreign table cannot be emptied, but reading it can be made to fail.
void CutOff(Connection& copy, const Table& table) {
  const TextRows wrapper = copy.Execute(fmt::format(R"(
      SELECT quote_ident(fdwname) FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver
      JOIN pg_foreign_data_wrapper w ON w.oid = srvfdw WHERE ftrelid = {})",
                                                    RegclassOf(table)));
  copy.Execute(fmt::format("ALTER FOREIGN DATA WRAPPER {} NO HANDLER", wrapper[0][0]));
}

void FilterViews(Connection& copy, const Catalogue& catalogue, const RowFilters& filters) {
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (filter == nullptr || *filter == kEveryRow) continue;
    if (table.kind == Table::Kind::kView) NarrowView(copy, table, *filter);
    if (table.kind == Table::Kind::kForeign && *filter == kNoRow) CutOff(copy, table);
  }
  for (const Table* view : MaterializedViews(copy, catalogue)) {
    const std::string* filter = FilterOf(filters, *view);
    if (filter == nullptr) {
      copy.Execute("REFRESH MATERIALIZED VIEW " + view->Sql());
    } else if (*filter != kEveryRow) {
      DeleteFromMaterializedView(copy, *view, *filter);
    }
  }
}

// Adds the views that read a doubted relation, and the tables that have one as a child.
void SpreadDoubts(Connection& copy, Doubts& doubts) {
  if (doubts.empty()) return;
  for (const auto& row : copy.Execute(fmt::format(R"(
      WITH RECURSIVE reads AS ({}), reaches AS (
        TABLE reads
        UNION SELECT reads.reader, reaches.source FROM reaches JOIN reads ON reads.source = reaches.reader)
      SELECT a.relname, b.relname
      FROM reaches JOIN pg_class a ON a.oid = reader JOIN pg_class b ON b.oid = source ORDER BY 1, 2)",
                                                  kReadsRelation))) {
    if (const auto doubt = doubts.find(row[1]); doubt != doubts.end())
      doubts.emplace(row[0], doubt->second);
  }
}

// Gives a value that differs from the old one, and fits the column once its checks are gone.
void Scramble(Connection& copy, const Table& table, const std::string& column) {
  const std::string attribute = fmt::format(
      "attname = {0} AND attrelid IN (WITH RECURSIVE family(member) AS (SELECT {1}::oid UNION "
      "SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = member) TABLE family)",
      QuoteLiteral(column), RegclassOf(table));
  for (const auto& statement : copy.Execute(fmt::format(R"(
      SELECT format('ALTER TABLE %s DROP CONSTRAINT IF EXISTS %I', conrelid::regclass, conname)
      FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE contype = 'c' AND conislocal AND {})",
                                                        attribute))) {
    copy.Execute(statement[0]);
  }
  const TextRows type = copy.Execute(fmt::format(R"(
      UPDATE pg_attribute SET attnotnull = false, attgenerated = '', attidentity = '' WHERE {}
      RETURNING format_type(atttypid, atttypmod),
                (SELECT typcategory FROM pg_type WHERE oid = atttypid AND typtype = 'b'))",
                                                 attribute));
  if (type.empty()) return;
  const std::string name = QuoteIdentifier(column);
  std::string value = "NULL";
  if (type[0][1] == "S") value = fmt::format("md5('scrambled' || {})::{}", name, type[0][0]);
  if (type[0][1] == "B") value = "NOT " + name;
  copy.Execute(fmt::format("UPDATE {} SET {} = {}", table.Sql(), name, value));
}

}  // namespace

std::vector<FilteredTable> FindFilteredTables(Connection& connection, const Catalogue& catalogue,
                                              const RowFilters& filters) {
  std::map<std::pair<std::string, std::string>, const std::string*> by_name;
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (filter != nullptr && *filter != kEveryRow) by_name[{table.schema, table.name}] = filter;
  }
  std::vector<FilteredTable> tables;
  for (const auto& row : connection.Execute(R"(
      WITH RECURSIVE family(head, member) AS (
        SELECT oid, oid FROM pg_class WHERE relkind IN ('r', 'p') AND oid >= 16384
        UNION SELECT head, inhrelid FROM pg_inherits JOIN family ON inhparent = member)
      SELECT hn.nspname, h.relname, mn.nspname, m.relname, m.relkind, pg_table_size(member)
      FROM family JOIN pg_class h ON h.oid = head JOIN pg_namespace hn ON hn.oid = h.relnamespace
      JOIN pg_class m ON m.oid = member JOIN pg_namespace mn ON mn.oid = m.relnamespace
      WHERE m.relkind IN ('r', 'p') ORDER BY member, head)")) {
    const auto filter = by_name.find({row[0], row[1]});
    if (filter == by_name.end()) continue;
    const std::string sql = QuoteIdentifier(row[2]) + '.' + QuoteIdentifier(row[3]);
    if (!tables.empty() && tables.back().sql == sql) {
      tables.back().filter = fmt::format("({}) AND ({})", tables.back().filter, *filter->second);
    } else {
      tables.push_back({sql, *filter->second, row[4] == "r", std::stoull(row[5])});
    }
  }
  return tables;
}

Doubts FindUnfilterable(Connection& original, const Catalogue& catalogue,
                        const RowFilters& filters) {
  Doubts doubts;
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (table.kind == Table::Kind::kForeign && (filter == nullptr || *filter != kEveryRow)) {
      doubts[table.name] = fmt::format("'{}' is a foreign table, which is not copied", table.label);
    } else if (table.kind == Table::Kind::kMaterializedView && filter == nullptr &&
               IsStale(original, table)) {
      doubts[table.name] = fmt::format(
          "the materialised view '{}' is out of date; refresh it at the end of the setup",
          table.label);
    }
  }
  return doubts;
}

// In one statement, so that every filter sees all the rows.
void DeleteFilteredRows(Connection& copy, const std::vector<FilteredTable>& tables) {
  std::vector<std::string> deletions;
  for (const FilteredTable& table : tables) {
    if (!table.holds_rows || table.bytes == 0) continue;
    deletions.push_back(
        fmt::format("deletion_{} AS (DELETE FROM ONLY {} AS kept WHERE ({}) IS NOT TRUE)",
                    deletions.size(), table.sql, table.filter));
  }
  if (deletions.empty()) return;
  copy.Execute(fmt::format("{}; {}; WITH {} SELECT", kNoTriggers, kRoomForFilters,
                           fmt::join(deletions, ", ")));
}

Doubts FinishCopy(Connection& copy, const Catalogue& catalogue, const Selection& selection,
                  Doubts doubts) {
  copy.Execute(fmt::format("{}; {}", kNoTriggers, kRoomForFilters));
  for (const auto& [label, columns] : selection.scrambled) {
    const Table* table = catalogue.Find(label);
    if (table == nullptr) continue;
    if (table->kind != Table::Kind::kTable && table->kind != Table::Kind::kPartition) continue;
    for (const std::string& column : columns) Scramble(copy, *table, column);
  }
  FilterViews(copy, catalogue, selection.filters);
  doubts.merge(FindSelectionDoubts(
      selection, catalogue, [&](const std::string& sql) { return !copy.Execute(sql).empty(); }));
  SpreadDoubts(copy, doubts);
  return doubts;
}

std::uintmax_t BytesOnDisk(Connection& copy) {
  return std::stoull(copy.Execute("SELECT pg_database_size(current_database())")[0][0]);
}

}  // namespace gtest_ctx::db::postgres
