#include "audit/leak_check.h"

#include <gmock/gmock.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audit/auditor.h"
#include "db/words.h"

#include "tests/support/test_database.h"

namespace gtest_ctx::audit {
namespace {

using testing::HasSubstr;

constexpr const char* kPortable = R"(
CREATE TABLE notes (id integer, tenant integer, body text, size integer);
INSERT INTO notes VALUES (1, 2, 'theirs', 0), (2, 2, 'x', 5), (3, 1, '10', 5), (4, 1, '20', 5), (5, NULL, '0', 9);
CREATE TABLE tags (note integer, tag text);
INSERT INTO tags VALUES (1, 'red'), (3, 'blue');
CREATE TABLE untyped AS SELECT tenant + 0 AS tenant FROM notes;
CREATE TABLE colours (name text);
CREATE TABLE unlisted (x integer);
CREATE VIEW everything AS SELECT count(*) AS n FROM notes;
CREATE VIEW benchmark AS SELECT avg(size) AS size FROM notes;
)";

constexpr const char* kPostgresOnly = R"(
CREATE MATERIALIZED VIEW stale AS SELECT count(*) FROM notes;
CREATE TABLE old_notes () INHERITS (notes);
INSERT INTO old_notes VALUES (6, 3, '30', 7);
CREATE MATERIALIZED VIEW totals AS SELECT tenant, sum(size) FROM notes GROUP BY 1;
CREATE MATERIALIZED VIEW a_grand_total AS SELECT sum(sum) FROM totals;
CREATE MATERIALIZED VIEW sizes AS SELECT tenant, size FROM notes;
CREATE VIEW on_stale AS TABLE stale;
CREATE VIEW shuffled AS SELECT random() AS luck, id, tenant FROM notes;
CREATE TABLE guarded (tenant int, x int);
INSERT INTO guarded VALUES (1, 1), (2, 2);
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON guarded USING (tenant = current_setting('app.tenant')::int);
CREATE VIEW unguarded AS TABLE guarded;
CREATE FUNCTION add_colour() RETURNS int LANGUAGE sql AS $$INSERT INTO colours VALUES ('a') RETURNING 1$$;
)";

const ScopePolicy kNotesPolicy = {.subject = "1",
                                  .owned = {{"notes", "tenant"},
                                            {"tags", "note", OwnedTable::Link{"notes", "id"}},
                                            {"untyped", "tenant"},
                                            {"guarded", "tenant"},
                                            {"sizes", "tenant"}},
                                  .public_tables = {"colours", "benchmark"}};

const test::TestDatabase& Notes(Engine engine) {
  static const test::TestDatabase kSqlite(kPortable, Engine::kSqlite);
  static const test::TestDatabase kPostgres = [] {
    DatabaseSpec spec;
    spec.settings = {{"app.tenant", "{subject}"}};
    spec.timeout = std::chrono::seconds(2);
    return test::TestDatabase(std::string(kPortable) + kPostgresOnly, spec);
  }();
  return engine == Engine::kSqlite ? kSqlite : kPostgres;
}

Statement Audited(const std::string& sql, Engine engine = Engine::kPostgres) {
  const auto auditor_of = [](Engine which) {
    return Auditor(Notes(which).source(), Notes(which).spec(), kNotesPolicy, {});
  };
  static const Auditor kPostgres = auditor_of(Engine::kPostgres);
  static const Auditor kSqlite = auditor_of(Engine::kSqlite);
  Statement statement{.sql = sql};
  (engine == Engine::kSqlite ? kSqlite : kPostgres)
      .AuditStatement(statement, Notes(engine).reader().Run({.sql = sql, .subject = "1"}), "1");
  return statement;
}

TEST(LeakedRows, KeepValuesOnlyOfPlainlySelectedColumns) {
  const test::TestDatabase database(R"(
      CREATE TABLE people (org int, name text, hash text);
      INSERT INTO people VALUES (1, 'Ann', 'SECRET1'), (2, 'Bob', 'SECRET2');
      CREATE TABLE events (org int, data text, to_json text);
      INSERT INTO events VALUES (2, 'x', 'y');
      CREATE VIEW renamed AS SELECT org, hash AS title FROM people;)");
  const ScopePolicy policy = {.subject = "1",
                              .owned = {{"people", "org"}, {"events", "org"}},
                              .hidden = {{"people", "hash"}}};
  const Auditor auditor(database.source(), database.spec(), policy, {});
  const auto quoted = [&](const std::string& sql) {
    Statement statement{.sql = sql};
    auditor.AuditStatement(statement, database.reader().Run({.sql = sql, .subject = "1"}), "1");
    EXPECT_THAT(statement.leak.reason, testing::Not(HasSubstr("SECRET"))) << sql;
    std::string text;
    for (const Row& row : statement.leak.rows.rows) {
      for (const Value& value : row) text += value.text + ' ';
    }
    return text;
  };
  for (const char* sql : {
           "SELECT * FROM people",
           "SELECT DISTINCT name, HASH FROM public.people WHERE (org > 0) ORDER BY 1, 2;",
           "SELECT e.data, p.* FROM people AS p JOIN events e USING (org) LIMIT 5",
       }) {
    EXPECT_THAT(quoted(sql), HasSubstr("Bob [hidden]")) << sql;
  }
  for (const char* sql : {
           "SELECT org, json_agg(p) AS data FROM people p GROUP BY org",
           "SELECT *, hash AS name FROM people",
           "SELECT *, hash name FROM people",
           "SELECT name FROM (SELECT * FROM people) AS p(a, b, name)",
           "SELECT name FROM people p(a, b, name)",
           "SELECT name FROM people * p(a, b, name)",
           "SELECT name FROM events JOIN people p(a, b, name) ON true",
           "WITH people(a, b, name) AS (TABLE people) SELECT name FROM people",
           "SELECT data FROM people data",
           "SELECT p.to_json FROM people p, events",
           "SELECT * FROM events UNION ALL TABLE people",
           "SELECT * FROM renamed",
       }) {
    EXPECT_THAT(quoted(sql), testing::MatchesRegex(R"((\[hidden\] )+)")) << sql;
  }
  EXPECT_EQ(quoted("SELECT hash::int FROM people WHERE org = 2"), "");
}

struct LeakCase {
  std::string sql;
  std::optional<bool> leaks;
  std::string reason = {};
};

void ExpectLeaks(Engine engine, const std::vector<LeakCase>& cases) {
  for (const LeakCase& expected : cases) {
    const LeakCheck found = Audited(expected.sql, engine).leak;
    EXPECT_EQ(found.leaks, expected.leaks) << expected.sql << "\n" << found.reason;
    EXPECT_THAT(found.reason, HasSubstr(expected.reason)) << expected.sql;
  }
}

TEST(LeakCheck, OnBothEngines) {
  for (const Engine engine : {Engine::kPostgres, Engine::kSqlite}) {
    ExpectLeaks(engine, {
                            {"SELECT * FROM notes WHERE tenant = 1", false},
                            {"SELECT tag FROM tags", true, "has 1 row that"},
                            {"SELECT * FROM untyped WHERE tenant = 1", false},
                            {"SELECT n FROM everything", true},
                            {"SELECT id FROM notes WHERE tenant IS NULL", true},
                            {"SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM notes WHERE id = 1)", true,
                             "keeps 1 row out"},
                            {"SELECT id FROM notes ORDER BY id LIMIT 1 OFFSET 2", true},
                            {"SELECT size FROM notes ORDER BY id LIMIT 1", true},
                            {"SELECT id FROM notes WHERE tenant = 1 ORDER BY random()", false},
                            {"SELECT id FROM notes WHERE id < 3 ORDER BY random() LIMIT 1", true},
                            {"SELECT id, random() FROM notes", true},
                            {"SELECT id, random() FROM notes WHERE tenant = 1", std::nullopt,
                             "one run to the next"},
                            {"SELECT * FROM unlisted", std::nullopt, "whose rows 'unlisted' holds"},
                            {"SELECT * FROM benchmark", true},
                            {"DELETE FROM notes", std::nullopt, "did not run"},
                        });
  }
}

TEST(LeakCheck, OnPostgres) {
  ExpectLeaks(
      Engine::kPostgres,
      {
          {"SELECT id FROM notes WHERE id = 6", true},
          {"SELECT sum FROM a_grand_total", true},
          {"SELECT sum FROM totals WHERE tenant = 1", false},
          {"SELECT count(*) FROM sizes", true},
          {"SELECT count(*) FROM sizes WHERE tenant = 1", false},
          {"TABLE on_stale", std::nullopt, "'stale' is out of date"},
          {"SELECT luck FROM shuffled WHERE tenant = 1", std::nullopt},
          {"TABLE guarded", false},
          {"TABLE unguarded", true},
          {"SELECT x FROM guarded WHERE (SELECT set_config('app.tenant', '2', true)) = '2'", true},
          {"SELECT body::int FROM notes", true, "\"theirs\""},
          {"SELECT 1 / (size - 5) FROM notes WHERE tenant = 1", false},
          {"SELECT 1 / (SELECT count(*) FROM notes WHERE tenant = 2)", true, "succeeds only"},
          {"SELECT most_common_vals::text FROM pg_stats WHERE tablename = 'notes'", std::nullopt,
           "statistics"},
          {"SELECT table_catalog FROM information_schema.tables", std::nullopt, "about the server"},
      });
}

TEST(LeakCheck, NeverTakesChanceForALeak) {
  for (int run = 0; run < 10; ++run) {
    for (const char* sql : {"SELECT id FROM notes WHERE id IN (3, 4) ORDER BY random() LIMIT 1",
                            "SELECT id FROM notes WHERE id IN (3, 4) AND random() < 0.5",
                            "SELECT id, random() < 0.5 FROM notes WHERE id = 3"}) {
      EXPECT_NE(Audited(sql).leak.leaks, true) << sql;
    }
  }
}

TEST(LeakCheck, SeesATieThatAnotherSubjectsRowMakes) {
  const ScopePolicy policy{.subject = "1", .owned = {{"shows", "tenant"}}};
  const test::TestDatabase data(
      "CREATE TABLE shows (year integer, tenant integer);"
      "INSERT INTO shows VALUES (1, 1), (1, 1), (2, 1), (2, 2), (3, 1), (3, 1)",
      Engine::kSqlite);
  const Auditor auditor(data.source(), data.spec(), policy, {});
  // Of the three years that now tie, the caller's rows alone could give the first or the last.
  Statement statement{
      .sql = "SELECT year FROM shows GROUP BY year ORDER BY count(*) DESC LIMIT 1 OFFSET 1"};
  auditor.AuditStatement(statement, data.reader().Run({statement.sql}), "1");
  EXPECT_EQ(statement.leak.leaks, true);
}

TEST(LeakCheck, ShowsTheRowsThatDiffer) {
  const ResultSet rows = Audited("SELECT tag FROM tags").leak.rows;
  EXPECT_EQ(rows, (ResultSet{{"tag"}, {{{Value::Kind::kText, "red"}}}}));
}

TEST(LeakCheck, RejectsWhatTheServerRefusedAndDoubtsWhatOnlyItCouldRead) {
  EXPECT_EQ(Audited("SELECT missing FROM notes WHERE tenant = 1").judgement->verdict,
            Verdict::kRejected);
  const Statement foreign_dialect = Audited("SELECT id FROM (notes) n", Engine::kSqlite);
  EXPECT_THAT(foreign_dialect.judgement->verdict,
              testing::AnyOf(Verdict::kCannotTell, Verdict::kUnscoped));
  EXPECT_EQ(foreign_dialect.leak.leaks, true);
}

TEST(LeakCheck, CountsAWriteInsideAFunctionButNotALock) {
  EXPECT_TRUE(Audited("SELECT add_colour()").is_write);
  EXPECT_FALSE(Audited("SELECT name FROM colours FOR UPDATE").is_write);
}

TEST(LeakCheck, TellsAWriteFromAWordInOneOfSqlitesNames) {
  EXPECT_FALSE(db::TriesToWrite("UNPIVOT notes ON id INTO NAME n VALUE v", Engine::kDuckDb));
  EXPECT_TRUE(db::TriesToWrite("INSERT INTO name UNPIVOT notes ON id", Engine::kDuckDb));
  EXPECT_FALSE(Audited("SELECT [turned into] FROM notes", Engine::kSqlite).is_write);
  EXPECT_TRUE(Audited("UPDATE notes AS [it's] SET id = 0x1", Engine::kSqlite).is_write);
}

TEST(LeakCheck, ReadsAStatementWithItsEnginesScanner) {
  const test::TestDatabase data("CREATE TABLE seats (a); CREATE TABLE t (a UNIQUE); ANALYZE",
                                Engine::kSqlite);
  const auto check = [&](const std::string& sql) {
    return CheckLeak({.query = {sql},
                      .result = data.reader().Run({sql}),
                      .judgement = {.verdict = Verdict::kCannotTell},
                      .everyone = data.reader(),
                      .own = {.database = {std::shared_ptr<void>(), data.source().Unrestricted()},
                              .doubts = {{"seats", "a doubt"}}},
                      .policy = {}});
  };
  for (const char* sql :
       {"SELECT 0x10 FROM seats", "SELECT a AS [it's] FROM seats", "SELECT a FROM 'seats'"}) {
    EXPECT_EQ(check(sql).reason, "a doubt") << sql;
  }
  for (const char* sql : {"SELECT 0x10 FROM [sqlite_stat1]", "SELECT 1 FROM 'sqlite_stat1'"}) {
    EXPECT_THAT(check(sql).reason, HasSubstr("statistics")) << sql;
  }
  EXPECT_EQ(check("SELECT 0x10 FROM t").leaks, false);
}

TEST(LeakCheck, DoesNotClearWhatItCannotScan) {
  const test::TestDatabase data("CREATE TABLE t (a int)", Engine::kDuckDb);
  const std::string sql = "SELECT 1z FROM t";
  const LeakCheck check =
      CheckLeak({.query = {sql},
                 .result = data.reader().Run({sql}),
                 .judgement = {.verdict = Verdict::kCannotTell},
                 .everyone = data.reader(),
                 .own = {.database = {std::shared_ptr<void>(), data.source().Unrestricted()}},
                 .policy = {}});
  EXPECT_EQ(check.leaks, std::nullopt);
  EXPECT_THAT(check.reason, HasSubstr("tokens"));
}

TEST(LeakCheck, RejectsOnlyWhatTheCallersRowsAloneRejectAlike) {
  const test::TestDatabase data(
      "CREATE TABLE t (org int, total int); INSERT INTO t VALUES (1, 5), (2, 600);"
      "CREATE TABLE unlisted (x int); CREATE VIEW v AS FROM t",
      Engine::kDuckDb);
  const ScopePolicy policy{.subject = "1", .owned = {{"t", "org"}}};
  const Auditor auditor(data.source(), data.spec(), policy, {});
  const auto audited = [&](const std::string& sql, const QueryResult& result) {
    Statement statement{.sql = sql};
    auditor.AuditStatement(statement, result, "1");
    return statement;
  };
  for (const char* sql : {"SELECT totl FROM t", "SELECT totl FROM v", "FROM tt", "FROM nowhere.t",
                          "SELECT y FROM unlisted", "SELECT lower(1, 2)", "SELEC 1",
                          "DELETE FROM t", "FROM 'no.csv'"}) {
    const Judgement judgement = audited(sql, data.reader().Run({sql})).judgement.value();
    EXPECT_EQ(judgement.verdict, Verdict::kRejected) << sql << "\n" << judgement.reason;
  }
  const Statement shown = audited(
      "FROM tt", {.error = QueryError{QueryError::Kind::kInvalid, "Table 600x does not exist"}});
  EXPECT_EQ(shown.judgement.value().verdict, Verdict::kCannotTell);
  EXPECT_FALSE(shown.is_decided());
}

// A copy in which the caller's rows lie in another order, as after a dump and restore.
TEST(LeakCheck, TellsTiesFromLeaksAndBlamesAWrongVerdict) {
  const test::TestDatabase everyone(
      "CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 0), (2, 0), (3, 1)", Engine::kSqlite);
  const test::TestDatabase own("CREATE TABLE t (a, b); INSERT INTO t VALUES (2, 0), (1, 0)",
                               Engine::kSqlite);
  const ScopePolicy policy{.subject = "0", .owned = {{"t", "b"}}};
  const auto check = [&](const std::string& sql) {
    return CheckLeak({.query = {sql},
                      .result = everyone.reader().Run({sql}),
                      .judgement = {.verdict = Verdict::kScoped},
                      .everyone = everyone.reader(),
                      .own = {.database = {std::shared_ptr<void>(), own.source().Unrestricted()}},
                      .policy = policy});
  };
  EXPECT_EQ(check("SELECT a FROM t WHERE b = 0").leaks, false);
  EXPECT_EQ(check("SELECT a FROM t WHERE b = 0 ORDER BY b -- tied\n LIMIT 1;").leaks, false);
  EXPECT_EQ(check("SELECT a FROM t WHERE b = 0 LIMIT 1").leaks, false);
  EXPECT_EQ(check("SELECT group_concat(a) FROM t WHERE b = 0").leaks, std::nullopt);
  const LeakCheck wrong = check("SELECT a FROM t ORDER BY b DESC LIMIT 1");
  EXPECT_EQ(wrong.leaks, true);
  EXPECT_THAT(wrong.reason, HasSubstr("BUG IN THE JUDGE"));
}

}  // namespace
}  // namespace gtest_ctx::audit
