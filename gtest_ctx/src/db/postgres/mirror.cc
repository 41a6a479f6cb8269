#include "db/postgres/mirror.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/text.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/clock.h"
#include "db/postgres/filter.h"
#include "db/postgres/logins.h"
#include "db/postgres/look_alike.h"
#include "db/postgres/row_copy.h"
#include "db/postgres/server.h"
#include "db/postgres/setup.h"

namespace gtest_ctx::db::postgres {
namespace {

std::string DumpSchema(const MirrorSource& original, const Installation& installation,
                       const TextRows& unreadable) {
  const ParsedUrl url = ParseUrl(original.url, original.session.where);
  ProcessSpec dump{.command = {installation.Program("pg_dump"), "--schema-only", "--no-owner",
                               "--no-privileges", "--no-comments", "--no-tablespaces",
                               "--no-publications", "--no-subscriptions", "--no-password",
                               "--encoding=UTF8", "--lock-wait-timeout=30s",
                               "--dbname=" + url.without_password}};
  if (!url.password.empty()) dump.environment["PGPASSWORD"] = url.password;
  for (const auto& table : unreadable) dump.command.push_back("--exclude-table=" + table[0]);
  ProcessResult result = RunProcess(dump);
  if (!result.ok()) {
    throw BadInput(
        fmt::format("{} (GTEST_CTX_PG_BIN chooses pg_dump, which must be no older than the server)",
                    Excerpt(result.errors, 400)));
  }
  return std::move(result.output);
}

// Tables that pg_dump could not lock: a pattern for each, and the statement that makes it if it is
// a partition, which a login often reads only through its parent. Parents come first.
TextRows UnreadableTables(Connection& source) {
  return source.Execute(fmt::format(R"(
      SELECT format('"%s"."%s"', replace(n.nspname, '"', '""'), replace(c.relname, '"', '""')),
             CASE WHEN c.relispartition THEN
               format('CREATE TABLE %I.%I PARTITION OF %I.%I %s %s', n.nspname, c.relname,
                      pn.nspname, p.relname, pg_get_expr(c.relpartbound, c.oid),
                      'PARTITION BY ' || pg_get_partkeydef(c.oid)) END
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      LEFT JOIN pg_inherits ON inhrelid = c.oid AND c.relispartition
      LEFT JOIN pg_class p ON p.oid = inhparent LEFT JOIN pg_namespace pn ON pn.oid = p.relnamespace
      WHERE c.relkind IN ('r', 'p') AND {}
        AND NOT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))
      ORDER BY (SELECT count(*) FROM pg_partition_ancestors(c.oid)))",
                                    kUserSchema));
}

Doubts FindUncopied(Connection& source) {
  Doubts doubts;
  for (const auto& row : source.Execute(fmt::format(R"(
      SELECT c.relname, c.relkind IN ('f', 'm')
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE {} AND (c.relkind IN ('f', 'm') OR c.relkind IN ('r', 'p')
        AND NOT has_table_privilege(coalesce(pg_partition_root(c.oid), c.oid), 'SELECT')))",
                                                    kUserSchema))) {
    doubts[row[0]] =
        row[1] == "t"
            ? fmt::format("'{}' is a foreign table or materialised view, which is not copied",
                          row[0])
            : fmt::format("the login cannot read all of '{}' to copy it", row[0]);
  }
  return doubts;
}

// A partitioned table is read whole, so a filter on one partition is applied afterwards.
void CopySelectedRows(Connection& source, Connection& target, const Catalogue& catalogue,
                      const RowFilters& filters) {
  const std::vector<FilteredTable> filtered = FindFilteredTables(target, catalogue, filters);
  RowFilters of_partitions;
  for (const Table& table : catalogue.tables) {
    if (table.kind == Table::Kind::kPartition && filters.contains(table.label)) {
      of_partitions[table.label] = filters.at(table.label);
    }
    if (table.kind != Table::Kind::kTable) continue;
    const auto found = std::ranges::find(filtered, table.Sql(), &FilteredTable::sql);
    CopyRows(source, target, table.Sql(), found == filtered.end() ? kEveryRow : found->filter);
  }
  DeleteFilteredRows(target, FindFilteredTables(target, catalogue, of_partitions));
}

// The rows that the login could see are all there is, so no policy has anything left to hide; and
// none of the schema's own code runs on them.
void SwitchOffRules(Connection& target) {
  SwitchOffTriggers(target);
  for (const auto& table :
       target.Execute("SELECT oid::regclass FROM pg_class WHERE relrowsecurity")) {
    target.Execute(fmt::format("ALTER TABLE {} DISABLE ROW LEVEL SECURITY", table[0]));
  }
}

}  // namespace

Copy Mirror(const MirrorSource& original, Selection selection, const Catalogue& visible) {
  for (auto& [label, filter] : selection.filters) {
    filter = FreezeClock(filter, original.session.clock);
  }
  Connection source(original.url);
  original.session.Begin(source, selection.subject);
  source.Execute("SET LOCAL statement_timeout = '10min'");
  const auto [mirror, sorts_alike] = CreateLookAlike(source);

  const TextRows unreadable = UnreadableTables(source);
  const SourceOptions real_time;  // As on the original, whose views are not frozen.
  Loader loader(*mirror, real_time);
  // What fails, such as a missing extension, matters only to the statements that use it.
  loader.Load(DumpSchema(original, mirror->server().installation(), unreadable), "pg_dump",
              Loader::OnError::kGoOn);
  Connection& target = loader.connection();
  for (const auto& table : unreadable) target.Try(table[1]);
  SwitchOffRules(target);

  Catalogue copied = ReadCatalogue(target);
  std::erase_if(copied.tables, [&](Table& table) {
    const Table* known = original.catalogue.Find(table.schema + "." + table.name);
    if (known != nullptr) table.label = known->label;
    return known == nullptr;
  });
  CopySelectedRows(source, target, copied, selection.filters);
  target.Execute("ANALYZE");
  Doubts doubts = FinishCopy(target, copied, selection, FindUncopied(source));

  Catalogue granted = visible;
  std::erase_if(granted.tables,
                [&](const Table& table) { return copied.Find(table.label) == nullptr; });
  RevokeFromPublic(target);
  const std::string role = CreateReaderRole(*mirror, granted);
  Session session = original.session;
  session.settings.erase("role");
  session.settings["search_path"] = source.Execute("SHOW search_path")[0][0];
  return {.database = std::make_shared<Reader>(
              PrivateConnections(mirror->Address(role), mirror), visible, session, Guard{},
              WatchedAccess{mirror->Address(role), /*has_roles=*/false}),
          .is_mirror = true,
          .keeps_row_order = false,
          .sorts_alike = sorts_alike,
          .doubts = std::move(doubts),
          .bytes = BytesOnDisk(target)};
}

}  // namespace gtest_ctx::db::postgres
