#include "db/postgres/filter.h"

#include <fmt/format.h>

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

}  // namespace

Doubts FindUnfilterable(Connection& copy, const Catalogue& catalogue, const RowFilters& filters) {
  Doubts doubts;
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (table.kind == Table::Kind::kForeign && (filter == nullptr || *filter != kEveryRow)) {
      doubts[table.name] = fmt::format("'{}' is a foreign table, which is not copied", table.label);
    } else if (table.kind == Table::Kind::kMaterializedView && filter == nullptr &&
               IsStale(copy, table)) {
      doubts[table.name] = fmt::format(
          "the materialised view '{}' is out of date; refresh it at the end of the setup",
          table.label);
    }
  }
  return doubts;
}

void DeleteFilteredRows(Connection& copy, const Catalogue& catalogue, const RowFilters& filters) {
  copy.Execute("SET session_replication_role = replica");  // No foreign key or trigger fires.
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (filter == nullptr || *filter == kEveryRow) continue;
    if (table.kind == Table::Kind::kForeign && *filter == kNoRow) CutOff(copy, table);
    // One by one, since a child may be a foreign table, whose rows are really somewhere else.
    for (const auto& member : copy.Execute(fmt::format(R"(
        WITH RECURSIVE family(member) AS (
          SELECT {}::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = member)
        SELECT member::regclass FROM family JOIN pg_class ON oid = member WHERE relkind = 'r')",
                                                       RegclassOf(table)))) {
      copy.Execute(
          fmt::format("DELETE FROM ONLY {} AS kept WHERE ({}) IS NOT TRUE", member[0], *filter));
    }
  }
}

void FilterViews(Connection& copy, const Catalogue& catalogue, const RowFilters& filters) {
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (filter == nullptr || *filter == kEveryRow) continue;
    if (table.kind == Table::Kind::kView) NarrowView(copy, table, *filter);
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

}  // namespace gtest_ctx::db::postgres
