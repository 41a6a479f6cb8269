#include "db/postgres/filter.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"

namespace gtest_ctx::db::postgres {
namespace {

// Each view or parent table, and a relation that its rows come from.
constexpr const char* kReadsRelation = R"(
    SELECT ev_class AS reader, refobjid AS source
    FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass
    WHERE d.refclassid = 'pg_class'::regclass AND refobjid <> ev_class AND ev_class >= 16384
    UNION SELECT inhparent, inhrelid FROM pg_inherits)";

// Each function that has a text, and that text.
constexpr const char* kFunctionBodies = R"(
    SELECT proname AS name, CASE prosrc WHEN '' THEN pg_get_functiondef(p.oid) ELSE prosrc END AS body
    FROM pg_proc p JOIN pg_language l ON l.oid = prolang
    WHERE p.oid >= 16384 AND prokind = 'f' AND lanname NOT IN ('c', 'internal'))";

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
                (SELECT typcategory FROM pg_type WHERE oid = atttypid AND typtype = 'b'),
                EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid
                        AND (indisunique OR indisexclusion)
                        AND (attnum = ANY (indkey) OR indpred IS NOT NULL OR indexprs IS NOT NULL)))",
                                                 attribute));
  if (type.empty()) return;
  const std::string name = QuoteIdentifier(column);
  std::string value = "NULL";
  const std::string& category = type[0][1];
  const bool may_repeat = type[0][2] == "f";
  if (category == "S") {
    value = fmt::format("md5(concat(tableoid, ctid, {}))::{}", name, type[0][0]);
  } else if (category == "B") {
    value = may_repeat ? name + " IS NOT TRUE" : "NOT " + name;
  } else if (may_repeat && (category == "N" || category == "D")) {
    value = fmt::format("CASE WHEN {} IS NULL THEN '{}'::{} END", name,
                        category == "N" ? "0" : "2000-01-01 00:00", type[0][0]);
  }
  copy.Execute(fmt::format("UPDATE {} SET {} = {}", table.Sql(), name, value));
}

// No statement changes a materialised view's rows, but its storage is a table's.
void EditMaterializedView(Connection& copy, const Table& view, const std::string& filter,
                          const std::set<std::string>& scrambled) {
  if (filter == kEveryRow && scrambled.empty()) return;
  copy.Execute(fmt::format(R"(
      UPDATE pg_class SET relkind = 'r', relhasrules = false WHERE oid = {0};
      DELETE FROM {1} AS kept WHERE ({2}) IS NOT TRUE)",
                           RegclassOf(view), view.Sql(), filter));
  for (const std::string& column : scrambled) Scramble(copy, view, column);
  copy.Execute("UPDATE pg_class SET relkind = 'm', relhasrules = true WHERE oid = " +
               RegclassOf(view));
}

// One that cannot be refreshed is left unreadable, so that it costs only the statements that use
// it.
void Refresh(Connection& copy, const Table& view, Doubts& doubts) {
  const std::string refresh = "REFRESH MATERIALIZED VIEW " + view.Sql();
  if (!IsError(copy.Try(refresh))) return;
  copy.Execute(refresh + " WITH NO DATA");
  doubts[view.name] = fmt::format(
      "the materialised view '{}' cannot be refreshed over the caller's rows; read its tables "
      "instead",
      view.label);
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

void FilterViews(Connection& copy, const Catalogue& catalogue, const Selection& selection,
                 Doubts& doubts) {
  const RowFilters& filters = selection.filters;
  for (const Table& table : catalogue.tables) {
    const std::string* filter = FilterOf(filters, table);
    if (filter == nullptr || *filter == kEveryRow) continue;
    if (table.kind == Table::Kind::kView) NarrowView(copy, table, *filter);
    if (table.kind == Table::Kind::kForeign && *filter == kNoRow) CutOff(copy, table);
  }
  for (const Table* view : MaterializedViews(copy, catalogue)) {
    const std::string* filter = FilterOf(filters, *view);
    if (filter == nullptr) {
      Refresh(copy, *view, doubts);
    } else if (const auto columns = selection.scrambled.find(view->label);
               columns != selection.scrambled.end()) {
      EditMaterializedView(copy, *view, *filter, columns->second);
    } else {
      EditMaterializedView(copy, *view, *filter, {});
    }
  }
}

// Adds the views, parent tables and functions that reach anything doubted. A function may reach
// whatever its text names.
void SpreadDoubts(Connection& copy, Doubts& doubts) {
  if (doubts.empty()) return;
  std::multimap<std::string, std::string> readers;
  for (const auto& row : copy.Execute(fmt::format(R"(
      SELECT b.relname::text, a.relname
      FROM ({}) reads JOIN pg_class a ON a.oid = reader JOIN pg_class b ON b.oid = source
      UNION SELECT proname, relname
      FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class
      JOIN pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass
      JOIN pg_proc p ON p.oid = refobjid AND d.refclassid = 'pg_proc'::regclass
      UNION SELECT word[1], name FROM ({}) functions, regexp_matches(body, '\w+', 'g') word
      ORDER BY 1, 2)",
                                                  kReadsRelation, kFunctionBodies))) {
    readers.emplace(AsciiLower(row[0]), row[1]);
  }
  std::vector<std::string> pending;
  for (const auto& [name, reason] : doubts) pending.push_back(name);
  while (!pending.empty()) {
    const std::string source = std::move(pending.back());
    pending.pop_back();
    const auto [first, last] = readers.equal_range(AsciiLower(source));
    for (auto it = first; it != last; ++it) {
      if (doubts.emplace(it->second, doubts.at(source)).second) pending.push_back(it->second);
    }
  }
}

// Deleting rows changes no statistic, so such code would give the same result over any copy.
Doubts FindReadersOfStatistics(Connection& original) {
  Doubts doubts;
  for (const auto& row : original.Execute(fmt::format(R"(
      SELECT name FROM ({} UNION ALL SELECT relname, pg_get_viewdef(oid) FROM pg_class
                           WHERE relkind IN ('v', 'm') AND oid >= 16384) code
      WHERE body ~* ('\m(reltuples|relpages|pg_stats|pg_statistic|pg_stat_\w+_tables|pg_sequences|'
                     || 'pg_(total_relation|relation|table)_size|last_value\s+from)\M'))",
                                                      kFunctionBodies))) {
    doubts[row[0]] = fmt::format(
        "'{}' reads statistics, which cover every subject's rows; count the caller's rows instead",
        row[0]);
  }
  return doubts;
}

}  // namespace

// Those that are enabled for replicas would otherwise keep rows in the copy, or change them.
void SwitchOffTriggers(Connection& copy) {
  for (const auto& statement : copy.Execute(R"(
      SET session_replication_role = replica;
      SELECT format('ALTER EVENT TRIGGER %I DISABLE', evtname) FROM pg_event_trigger
      WHERE evtenabled IN ('A', 'R')
      UNION ALL SELECT format('ALTER TABLE ONLY %s DISABLE TRIGGER %I', tgrelid::regclass, tgname)
      FROM pg_trigger WHERE tgenabled IN ('A', 'R')
      UNION ALL SELECT format('ALTER TABLE %s DISABLE RULE %I', ev_class::regclass, rulename)
      FROM pg_rewrite WHERE ev_enabled IN ('A', 'R') ORDER BY 1)")) {
    copy.Execute(statement[0]);
  }
}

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
  Doubts doubts = FindReadersOfStatistics(original);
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
  SwitchOffTriggers(copy);
  copy.Execute(fmt::format("{}; WITH {} SELECT", kRoomForFilters, fmt::join(deletions, ", ")));
}

Doubts FinishCopy(Connection& copy, const Catalogue& catalogue, const Selection& selection,
                  Doubts doubts) {
  SwitchOffTriggers(copy);
  copy.Execute(kRoomForFilters);
  for (const auto& [label, columns] : selection.scrambled) {
    const Table* table = catalogue.Find(label);
    if (table == nullptr) continue;
    if (table->kind != Table::Kind::kTable && table->kind != Table::Kind::kPartition) continue;
    for (const std::string& column : columns) Scramble(copy, *table, column);
  }
  FilterViews(copy, catalogue, selection, doubts);
  doubts.merge(FindSelectionDoubts(
      selection, catalogue, [&](const std::string& sql) { return !copy.Execute(sql).empty(); }));
  SpreadDoubts(copy, doubts);
  return doubts;
}

std::uintmax_t BytesOnDisk(Connection& copy) {
  return std::stoull(copy.Execute("SELECT pg_database_size(current_database())")[0][0]);
}

}  // namespace gtest_ctx::db::postgres
