// Reads of the system's own tables, and databases with extensions.
#include <gtest/gtest.h>

#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

const test::JudgeFixture& WithCitext() {
  static const test::JudgeFixture kFixture(
      R"(
      CREATE EXTENSION citext;
      CREATE TABLE bills (id serial PRIMARY KEY, org int NOT NULL, item text, nick citext, day date);
      CREATE VIEW sizes AS SELECT relname, relpages FROM pg_class;
      CREATE SCHEMA mine;
      CREATE AGGREGATE mine.max(int) (SFUNC = int4pl, STYPE = int);
      CREATE FUNCTION upper(int) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM bills';
      CREATE FUNCTION mine.set_config(text, text, bool) RETURNS text LANGUAGE plpgsql
        AS 'BEGIN NULL; RETURN (SELECT min(item) FROM bills); END';)",
      {.subject = "1", .owned = {{"bills", "org"}}});
  return kFixture;
}

TEST(ScopeJudgeOnCatalogue, ClearsWhatDriversAskAboutTheSchema) {
  for (const char* sql : {
           "SELECT pg_catalog.version(), current_schema(), current_user, pg_backend_pid()",
           "SELECT current_setting('jit'), set_config('jit', 'off', false)",
           "SELECT pg_advisory_unlock_all()",
           "SELECT typarray FROM pg_type WHERE oid = to_regtype('citext') AND "
           "pg_type_is_visible(oid)",
           "SELECT relname, pg_get_userbyid(relowner), amname FROM pg_class c LEFT JOIN pg_am a ON "
           "a.oid = relam WHERE relname OPERATOR(pg_catalog.~) '^b' COLLATE pg_catalog.default AND "
           "pg_table_is_visible(c.oid) AND has_table_privilege(c.oid, 'SELECT')",
           "SELECT count(*) FROM pg_class FULL JOIN pg_opclass USING (oid)",
           "SELECT seqstart FROM pg_sequence WHERE seqrelid = pg_get_serial_sequence('bills', "
           "'id')::regclass",
           "SELECT (information_schema._pg_expandarray(indkey)).n FROM pg_index",
           "SELECT pg_get_triggerdef(oid) FROM pg_trigger",
           "SELECT sequencename FROM pg_sequences",
           "SELECT datname, pg_encoding_to_char(encoding) FROM pg_database",
           "SELECT setting FROM pg_settings WHERE name = 'max_index_keys'",
       }) {
    WithCitext().Expect({{"public", sql}});
  }
}

TEST(ScopeJudgeOnCatalogue, NeverClearsWhatReflectsRows) {
  for (const char* sql : {
           "SELECT relname FROM pg_class WHERE reltuples > 3",
           "SELECT relname FROM pg_class c ORDER BY c.relpages",
           "SELECT relallvisible FROM pg_class GROUP BY 1",
           "TABLE pg_class",
           "SELECT c.* FROM pg_class c",
           "SELECT to_json(c) FROM pg_class c",
           "SELECT to_json(c.*) FROM pg_class c",
           "SELECT (c).reltuples FROM pg_class c",
           "SELECT c.to_json FROM pg_class c",
           "SELECT j::text FROM (pg_am a JOIN pg_class c ON true) j",
           "SELECT j FROM pg_class AS t (a, b, c, d, e, f, g, h, i, j)",
           "SELECT relname FROM pg_class JOIN (SELECT 1 AS relpages) s USING (relpages)",
           "SELECT relname FROM (SELECT 1 AS relpages) s NATURAL LEFT JOIN pg_class",
           "SELECT reltuples FROM pg_am FULL JOIN pg_class USING (oid)",
           "SELECT (SELECT c.reltuples) FROM pg_class c",
           "SELECT n FROM pg_class, generate_series(1, relpages) n",
           "SELECT xmin FROM pg_class",
           "SELECT relpages FROM sizes",
           "SELECT last_value FROM pg_sequences",
           "SELECT pg_sequence_last_value('bills_id_seq')",
           "SELECT datfrozenxid FROM pg_database",
           "SELECT pg_total_relation_size('bills')",
           "SELECT pg_stat_get_live_tuples('bills'::regclass)",
           "SELECT query FROM pg_stat_activity",
           "SELECT heap_blks_hit FROM pg_statio_user_tables",
           "SELECT loid FROM pg_largeobject_metadata m (loid)",
           "SELECT set_config('search_path', 'mine', false)",
           "SELECT mine.set_config('jit', 'off', false)",
       }) {
    WithCitext().Expect({{"cannot_tell", sql}});
  }
  WithCitext().Expect({
      {"unscoped", "SELECT n_distinct FROM pg_stats"},
      {"unscoped", "SELECT set_config('application_name', (SELECT min(item) FROM bills), true)"},
  });
}

TEST(ScopeJudgeOnCatalogue, ClearsOnlySqlitesViewsOfTheSchema) {
  const test::JudgeFixture fixture(
      "CREATE TABLE bills (id INTEGER PRIMARY KEY AUTOINCREMENT, org INTEGER NOT NULL);",
      {.subject = "1", .owned = {{"bills", "org"}}}, test::TestDatabase::SpecFor(Engine::kSqlite));
  for (const char* sql : {
           "PRAGMA table_info(bills)",
           "pragma main.table_xinfo(\"bills\");",
           "PRAGMA foreign_key_list = 'bills'",
           "SELECT * FROM pragma_table_info('bills')",
           "SELECT m.name, i.name FROM sqlite_master m JOIN pragma_index_list(m.name) i ON true",
           "SELECT trim(name) FROM sqlite_master WHERE name NOT LIKE 'sqlite~_%' ESCAPE '~'",
           R"(SELECT sql FROM (SELECT * FROM sqlite_master UNION ALL SELECT * FROM
              sqlite_temp_master) m WHERE name = 'bills')",
       }) {
    fixture.Expect({{"public", sql}});
  }
  for (const char* sql : {
           "PRAGMA page_count",
           "PRAGMA foreign_key_check(bills)",
           "PRAGMA foreign_keys = 0",
           "SELECT * FROM pragma_page_count()",
           "SELECT * FROM sqlite_sequence",
           "SELECT * FROM dbstat",
       }) {
    fixture.Expect({{"cannot_tell", sql}});
  }
  fixture.Expect({
      {"unscoped", "SELECT name FROM pragma_table_info((SELECT max(id) FROM bills))"},
      {"unscoped", R"(SELECT id FROM (SELECT id, org AS arg FROM bills) b WHERE EXISTS (
                        SELECT 1 FROM pragma_table_info('1') WHERE arg = 1))"},
      {"rejected", "PRAGMA table_info(bills); SELECT * FROM bills"},
  });
}

TEST(ScopeJudgeWithExtension, StillProvesWhatItOverloads) {
  WithCitext().Expect({
      {"scoped", "SELECT min(id), max(day), max(nick) FROM bills WHERE org = 1"},
      {"scoped", "SELECT max(id) FILTER (WHERE org = 1) FROM bills"},
      {"scoped",
       "SELECT replace(item, 'a', 'b'), strpos(nick, 'a'), split_part(item, ' ', 1), "
       "regexp_replace(item, 'a', 'b', 'g'), translate(item, 'a', 'b'), regexp_match(item, 'a') "
       "FROM bills WHERE org = 1 AND nick LIKE 'a%'"},
      {"unscoped", "SELECT max(nick) FROM bills"},
      {"cannot_tell", "SELECT mine.max(id) FROM bills WHERE org = 1"},
      {"cannot_tell", "SELECT upper(id) FROM bills WHERE org = 1"},
  });
}

}  // namespace
}  // namespace gtest_ctx::scope
