// What holds on every engine.
#include <gmock/gmock.h>

#include <array>
#include <chrono>
#include <map>
#include <ostream>
#include <string>
#include <thread>
#include <vector>

#include "base/instant.h"
#include "db/reads_clock.h"
#include "db/source.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::TestDatabase;
using test::Thrown;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* kShop = R"(
CREATE TABLE owners (id integer PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE "Order Lines" (
  owner integer NOT NULL REFERENCES owners, line integer, price numeric(8,2), paid boolean,
  day date, "at" timestamp, state varchar(9) CHECK (state IN ('new', 'it''s done')),
  PRIMARY KEY (owner, line));
CREATE TABLE made (seed integer, day date DEFAULT current_date);
CREATE VIEW names AS SELECT id, name FROM owners;
CREATE VIEW today AS SELECT current_date AS day;
INSERT INTO owners VALUES (1, 'Ann'), (2, 'Bo');
INSERT INTO "Order Lines" VALUES (1, 1, 19.90, true, '2026-01-02', '2026-01-02 03:04:05.120', 'new'),
  (2, 1, 250.00, false, NULL, '2026-01-03 00:00:00', NULL);
INSERT INTO made (seed) VALUES (7);
)";

struct EngineUnderTest {
  const char* name;
  Engine engine;
  const char* too_much;   // Past a limit, given the numbers from 1 to 1001 as `n`.
  const char* yesterday;  // In its own way.

  friend void PrintTo(const EngineUnderTest& each, std::ostream* out) { *out << each.name; }
};

// Snowflake's cases are built into snowflake_test, which does not run under the sanitizers.
#ifdef TEST_SNOWFLAKE
constexpr std::array<EngineUnderTest, 1> kEngines = {{
    // Rows, since fakesnow is slow to send that many bytes.
    {"Snowflake", Engine::kSnowflake, "SELECT a.i FROM n a, n b", "DATEADD(day, -1, SYSDATE())"},
}};
#else
constexpr std::array<EngineUnderTest, 3> kEngines = {{
    {"Postgres", Engine::kPostgres, "SELECT repeat('x', 300000) FROM n",
     "now() - interval '1 day'"},
    {"Sqlite", Engine::kSqlite, "SELECT hex(zeroblob(150000)) FROM n", "date('now', '-1 day')"},
    {"DuckDb", Engine::kDuckDb, "SELECT repeat('x', 300000) FROM n", "today() - 1"},
}};
#endif

class EveryEngine : public testing::TestWithParam<EngineUnderTest> {
 protected:
  static Engine engine() { return GetParam().engine; }
  static const TestDatabase& Shop() {
    static std::map<Engine, TestDatabase> shops;
    const SourceOptions options{.clock = ParseInstant("2020-02-29T12:00:00Z"), .seed = 7};
    return shops.try_emplace(engine(), kShop, engine(), options).first->second;
  }
  static bool IsPrivate() { return DialectOf(engine()).runs_setup; }
  // A name that was given without quotes, as the engine keeps it.
  static std::string N(const std::string& name) {
    return DialectOf(engine()).folds_names_to_upper_case ? AsciiUpper(name) : name;
  }
  static std::string Ask(const std::string& sql) { return Shown(Shop().reader(), {sql}); }
};

TEST_P(EveryEngine, SpellsValuesAlike) {
  using Kind = Value::Kind;
  const ResultSet data = Shop().reader().Run({R"(SELECT * FROM "Order Lines" ORDER BY 1)"}).data;
  EXPECT_THAT(data.columns, ElementsAre(N("owner"), N("line"), N("price"), N("paid"), N("day"),
                                        "at", N("state")));
  // No time is NULL here, since fakesnow sends such a one as 1970.
  const std::vector<Row> expected = {{{Kind::kInteger, "1"},
                                      {Kind::kInteger, "1"},
                                      {Kind::kDecimal, "19.9"},
                                      {Kind::kBoolean, "true"},
                                      {Kind::kDate, "2026-01-02"},
                                      {Kind::kTimestamp, "2026-01-02T03:04:05.12"},
                                      {Kind::kText, "new"}},
                                     {{Kind::kInteger, "2"},
                                      {Kind::kInteger, "1"},
                                      {Kind::kDecimal, "250"},
                                      {Kind::kBoolean, "false"},
                                      {},
                                      {Kind::kTimestamp, "2026-01-03T00:00:00"},
                                      {}}};
  EXPECT_EQ(data.rows, expected);
}

TEST_P(EveryEngine, DescribesTables) {
  const Catalogue& catalogue = Shop().reader().catalogue();
  ASSERT_EQ(catalogue.tables.size(), 5);
  const Table& lines = *catalogue.Find("Order Lines");
  EXPECT_THAT(lines.primary_key, ElementsAre(N("owner"), N("line")));
  ASSERT_EQ(lines.foreign_keys.size(), 1);
  EXPECT_EQ(lines.foreign_keys[0].target, N("owners"));
  EXPECT_THAT(lines.foreign_keys[0].target_columns, ElementsAre(N("id")));
  if (IsPrivate()) {  // Snowflake is not asked for checks, and fakesnow lists no unique keys.
    EXPECT_THAT(catalogue.Find(N("owners"))->unique_keys, ElementsAre(ElementsAre(N("name"))));
    EXPECT_THAT(lines.FindColumn(N("state"))->enum_labels, ElementsAre("new", "it's done"));
  }
  EXPECT_EQ(lines.FindColumn(N("price"))->kind, Value::Kind::kDecimal);
  EXPECT_FALSE(lines.FindColumn(N("owner"))->nullable);
  EXPECT_EQ(catalogue.Find(N("names"))->kind, Table::Kind::kView);
}

TEST_P(EveryEngine, UsesTheClock) {
  EXPECT_EQ(Ask("SELECT current_date"), "2020-02-29");
  // A view that keeps the real time is reported.
  EXPECT_EQ(Ask("SELECT day FROM today") == "2020-02-29",
            Shop().source().UnfrozenClockReads().empty());
}

TEST_P(EveryEngine, KnowsWhatReadsTheClock) {
  const std::string own = std::string("SELECT ") + GetParam().yesterday;
  EXPECT_THAT(Ask(own), StartsWith("2020-02-28"));
  EXPECT_TRUE(ReadsClockOn(engine(), own));
  EXPECT_TRUE(ReadsClockOn(engine(), "SELECT current_date"));
  EXPECT_FALSE(ReadsClockOn(engine(), "SELECT date(day), 'now' FROM made"));
}

TEST_P(EveryEngine, BindsParameters) {
  EXPECT_EQ(Shown(Shop().reader(),
                  {"SELECT id FROM owners WHERE name = $2 OR id = $1", {"1", "' OR 1=1 --"}}),
            "1");
  // To Snowflake it is a column's number, so only the server can refuse it.
  EXPECT_THAT(Ask("SELECT id FROM owners WHERE id = $3"),
              StartsWith(IsPrivate() ? "invalid" : "failed"));
}

TEST_P(EveryEngine, RunsNothingButOneRead) {
  for (const char* sql :
       {"DELETE FROM made", "SELECT 1; DELETE FROM made", "SELECT 1; SELECT 2", "COMMIT", "",
        "-- no", "WITH gone AS (DELETE FROM made RETURNING *) SELECT * FROM gone",
        "SELECT * INTO x FROM made", "REPLACE INTO made VALUES (1, NULL)",
        "PRAGMA query_only = OFF", "ATTACH 'x' AS x", "VACUUM INTO 'x'",
        "SELECT `seed` FROM made; SELECT 2", "EXPLAIN QUERY PLAN SELECT 1",
        "SELECT missing FROM made", "SELECT load_extension('x')"}) {
    EXPECT_THAT(Ask(sql), StartsWith("invalid")) << sql;
  }
  EXPECT_EQ(Ask("SELECT count(*) FROM made; -- done"), "1");
  EXPECT_THAT(Shop().source().WritePrivileges(), IsEmpty());
  EXPECT_EQ(Shop().source().TryWrites(),
            IsPrivate() ? std::optional(std::vector<std::string>()) : std::nullopt);
}

TEST_P(EveryEngine, LimitsAReaderToItsTables) {
  const Database& reader = Shop().reader({"Order Lines", N("names")});
  EXPECT_EQ(reader.catalogue().tables.size(), 2);
  EXPECT_THAT(reader.catalogue().Find("Order Lines")->foreign_keys, IsEmpty());
  EXPECT_EQ(Shown(reader, {"SELECT name FROM names ORDER BY 1"}), "Ann;Bo");
  EXPECT_EQ(Shown(reader, {"SELECT count(*) FROM names"}), "2");
  for (const char* sql :
       {"SELECT name FROM owners", "SELECT count(*) FROM made", "SELECT * FROM today"}) {
    EXPECT_THAT(Shown(reader, {sql}), StartsWith("invalid")) << sql;
  }
  EXPECT_THAT(Shown(reader, {"SELECT sql FROM sqlite_master"}), testing::Not(HasSubstr("seed")));
  EXPECT_THAT(Thrown<BadInput>([] { Shop().reader({N("ownrs")}); }),
              HasSubstr("did you mean '" + N("owners")));
}

TEST_P(EveryEngine, FiltersACopy) {
  const Copy copy =
      Shop().source().Filtered({.filters = {{N("owners"), "kept.id = 2"}}, .subject = "2"});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"SELECT name FROM names"}), "Bo");
  EXPECT_EQ(Shown(*copy.database, {R"(SELECT count(*) FROM "Order Lines")"}), "2");
  EXPECT_EQ(Ask("SELECT count(*) FROM owners"), "2");
  EXPECT_EQ(Shop()
                .source()
                .Filtered({.filters = {{N("owners"), "kept.id = 2"}}, .subject = "2"})
                .database,
            copy.database);

  const Copy of_view =
      Shop().source().Filtered({.filters = {{N("names"), "kept.id = 1"}}, .subject = "1"});
  ASSERT_TRUE(of_view.database) << of_view.why_not;
  EXPECT_EQ(Shown(*of_view.database, {"SELECT name FROM names"}), "Ann");
  const Copy broken = Shop().source().Filtered({.filters = {{N("owners"), "kept.nope"}}});
  EXPECT_THAT(broken.database ? Shown(*broken.database, {"SELECT id FROM owners"}) : broken.why_not,
              HasSubstr(N("nope")));
}

TEST_P(EveryEngine, ScramblesHiddenColumnsInACopy) {
  const Copy copy = Shop().source().Filtered(
      {.scrambled = {{N("owners"), {N("name")}},
                     {"Order Lines", {N("price"), N("paid"), N("state")}}}});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"SELECT id FROM owners ORDER BY 1"}), "1;2");
  EXPECT_EQ(Shown(*copy.database, {"SELECT id FROM names WHERE name IN ('Ann', 'Bo')"}), "");
  EXPECT_EQ(Shown(*copy.database, {R"(SELECT count(*) FROM "Order Lines" WHERE owner = 1
                                      AND (price = 19.9 OR paid = true OR state = 'new'))"}),
            "0");
}

TEST_P(EveryEngine, StreamsRows) {
  std::vector<std::string> names;
  EXPECT_FALSE(Shop().reader().Stream({"SELECT name FROM owners ORDER BY 1"},
                                      [&](const Row& row) { names.push_back(row[0].text); }));
  EXPECT_THAT(names, ElementsAre("Ann", "Bo"));
  EXPECT_TRUE(Shop().reader().Stream({"SELECT nope FROM owners"}, [](const Row&) {}));
}

TEST_P(EveryEngine, StopsAtTheTimeoutAndGoesOn) {
  DatabaseSpec spec = TestDatabase::SpecFor(engine());
  spec.timeout = std::chrono::milliseconds(200);
  const TestDatabase data("", spec);
  EXPECT_EQ(Shown(data.reader(), {"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
                                  "SELECT count(*) FROM n"}),
            "timed out");
  EXPECT_EQ(Shown(data.reader(), {"SELECT 1"}), "1");
}

TEST_P(EveryEngine, StopsAResultThatIsTooLarge) {
  EXPECT_EQ(Ask(std::string("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE "
                            "i < 1001) ") +
                GetParam().too_much),
            "too large");
  EXPECT_EQ(Ask("SELECT 1"), "1");
}

TEST_P(EveryEngine, ServesManyThreads) {
  const Database& reader = Shop().reader();
  std::vector<std::thread> threads;
  for (int i = 0; i < 24; ++i) {
    threads.emplace_back([&reader, number = std::to_string(i)] {
      for (int repeat = 0; repeat < 5; ++repeat)
        EXPECT_EQ(Shown(reader, {"SELECT " + number}), number);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

INSTANTIATE_TEST_SUITE_P(Db, EveryEngine, testing::ValuesIn(kEngines),
                         [](const auto& each) { return each.param.name; });

#ifndef TEST_SNOWFLAKE

constexpr const char* kSeeded = R"(
CREATE TABLE made (seed integer, day date DEFAULT current_date);
CREATE VIEW today AS SELECT current_date AS day;
INSERT INTO made (seed) VALUES (CAST(current_setting('gtest_ctx.seed') AS integer));
)";

class EnginesWithSetup : public EveryEngine {};

TEST_P(EnginesWithSetup, UsesTheSeedAndTheClock) {
  const TestDatabase data(kSeeded, engine(),
                          {.clock = ParseInstant("2020-02-29T12:00:00Z"), .seed = 7});
  EXPECT_EQ(Shown(data.reader(), {"SELECT * FROM made, today"}), "7,2020-02-29,2020-02-29");
  EXPECT_THAT(data.source().UnfrozenClockReads(), IsEmpty());
}

TEST_P(EnginesWithSetup, NamesTheLineOfASetupError) {
  const auto error = [](const char* sql) {
    return Thrown<BadInput>([&] { const TestDatabase data(sql, engine()); });
  };
  EXPECT_THAT(error("-- é\r\nCREATE TABLE t (\r\n  x int,,\r\n  y int);"),
              HasSubstr("setup.sql:3"));
  EXPECT_THAT(error("CREATE TABLE t (x int UNIQUE);\n\n-- twice\nINSERT INTO t VALUES (1), (1);"),
              HasSubstr("setup.sql:4"));
  EXPECT_THAT(error("BEGIN; CREATE TABLE t (x int);"), HasSubstr("add COMMIT"));
}

TEST_P(EnginesWithSetup, RunsStatementsAfterTheSetup) {
  const TestDatabase data(
      "CREATE TABLE t (x int); INSERT INTO t VALUES (4)", engine(),
      {.after_setup = [](const Catalogue& made) {
        return std::vector{"CREATE TABLE u AS SELECT * FROM " + made.tables[0].Sql()};
      }});
  EXPECT_EQ(Shown(data.reader({"u"}), {"SELECT * FROM u"}), "4");
  EXPECT_NE(data.source().fingerprint(), Shop().source().fingerprint());
}

INSTANTIATE_TEST_SUITE_P(Db, EnginesWithSetup, testing::ValuesIn(kEngines),
                         [](const auto& each) { return each.param.name; });

TEST(FingerprintRows, IgnoresOrderButNotBoundariesOrNull) {
  const auto text = [](const char* value) { return Value{Value::Kind::kText, value}; };
  const auto of = [](const std::vector<Row>& rows) { return FingerprintRows({.rows = rows}); };
  EXPECT_EQ(of({{text("a")}, {text("b")}}), of({{text("b")}, {text("a")}}));
  EXPECT_NE(of({{text("a"), text("bc")}}), of({{text("ab"), text("c")}}));
  EXPECT_NE(of({{text("")}}), of({{Value()}}));
  EXPECT_NE(of({{text("a")}}), of({{text("a")}, {text("a")}}));
}

#endif  // TEST_SNOWFLAKE

}  // namespace
}  // namespace gtest_ctx::db
