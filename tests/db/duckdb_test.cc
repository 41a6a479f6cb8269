// What a model's SQL can and cannot do on DuckDB, and how its values come back.
#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/instant.h"
#include "sql/duckdb/parse.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class DuckDb : public testing::Test {
 protected:
  static const test::TestDatabase& Data() {
    static const test::TestDatabase kData(R"(
        CREATE TYPE mood AS ENUM ('glad', 'it''s ok');
        CREATE SEQUENCE numbers;
        CREATE TABLE sales (shop text, kind text, amount int, query text, made timestamp DEFAULT now());
        INSERT INTO sales (shop, kind, amount) VALUES ('a', 'x', 1), ('a', 'y', 2), ('b', 'x', 4);
        CREATE SCHEMA other;
        CREATE TABLE other.feelings (id int, m mood, tags text[], place struct(city text));
        CREATE UNIQUE INDEX by_id ON other.feelings (ID);
        COMMENT ON COLUMN other.feelings.m IS 'as told';
        CREATE MACRO yesterday() AS today() - 1;
        CREATE VIEW other.lately AS SELECT yesterday() AS day, current_timestamp AS moment;
        CREATE VIEW really AS SELECT system.main.now() AS moment;)",
                                          Engine::kDuckDb,
                                          {.clock = ParseInstant("2020-02-29T12:00:00Z")});
    return kData;
  }
  static std::string Ask(const std::string& sql) { return test::Shown(Data().reader(), {sql}); }
};

TEST_F(DuckDb, RunsItsOwnFormsOfQuery) {
  EXPECT_EQ(Ask("FROM sales SELECT shop, sum(amount) GROUP BY ALL ORDER BY ALL;"), "a,3;b,4");
  EXPECT_EQ(Ask("/* wide */ PIVOT sales ON kind USING sum(amount) GROUP BY shop ORDER BY shop;"),
            "a,1,2;b,4,NULL");
  EXPECT_THAT(Ask("DESCRIBE sales"), StartsWith("shop,VARCHAR"));
  EXPECT_EQ(Ask("SELECT count(query), 'query(1); checkpoint()' FROM sales"),
            "0,query(1); checkpoint()");
}

TEST(DuckDbIndex, DropsNoFilter) {
  const test::TestDatabase data(
      "CREATE TABLE p (a int PRIMARY KEY); INSERT INTO p FROM range(5);"
      "CREATE TABLE t (a int REFERENCES p); INSERT INTO t VALUES (0), (1), (2), (0);",
      Engine::kDuckDb);
  const QueryResult result =
      data.reader().Run({.sql = "FROM t WHERE a = 0 AND ifnull(a, a) IN (1, 2)"});
  EXPECT_FALSE(result.error.has_value());
  EXPECT_EQ(result.data.rows.size(), 0U);
}

TEST_F(DuckDb, LeavesNothingForTheNextStatement) {
  for (const char* sql :
       {"CREATE TEMP TABLE sales AS SELECT 1",
        "CREATE TEMP VIEW sales AS SELECT 1; FROM sales",
        "CREATE TEMP MACRO f() AS 1",
        "SET VARIABLE v = 1",
        "USE other",
        "SET threads = 2",
        "RESET lock_configuration",
        "PREPARE p AS SELECT 1",
        "EXECUTE p",
        "BEGIN",
        "CHECKPOINT",
        "CALL enable_logging()",
        "PRAGMA enable_profiling",
        "EXPLAIN ANALYZE DELETE FROM sales",
        "SELECT nextval('numbers')",
        "FROM enable_logging()",
        "FROM system.main.\"CHECKPOINT\" ()",
        "FROM query('FROM enable_' || 'logging()')",
        "SELECT write_log('x')",
        "SELECT json_serialize_plan('SELECT max(amount) FROM sales', optimize := true)",
        "SELECT ('FROM sales').json_serialize_plan()",
        "PIVOT (FROM sales, enable_logging/**/()) ON kind",
        "PIVOT sales ON kind; SET threads = 2",
        "-- a\rCREATE TEMP TABLE t (x int);\nFROM t"}) {
    EXPECT_THAT(Ask(sql), StartsWith("invalid")) << sql;
  }
  const auto after_seed = [] {
    EXPECT_EQ(Ask("SELECT setseed(0.5)"), "NULL");
    return Ask("SELECT random()");
  };
  EXPECT_NE(after_seed(), after_seed());
  EXPECT_THAT(Ask("PIVOT sales ON kind"), HasSubstr("a,"));
  EXPECT_EQ(
      Ask("SELECT count(*) FROM duckdb_types() WHERE database_name = 'temp' AND NOT internal"),
      "0");
  EXPECT_EQ(Ask("SELECT count(*), getvariable('v'), current_schema() FROM sales"), "3,NULL,main");
}

TEST_F(DuckDb, ReachesNoFileAndNoExtension) {
  const test::ScratchFolder folder;
  const std::string csv = QuoteLiteral(folder.Write("secret.csv", "word\nswordfish\n").string());
  const std::string out = QuoteLiteral((folder / "out.csv").string());
  const std::string own = QuoteLiteral(Ask("SELECT max(path) FROM duckdb_databases()"));
  for (const std::string& sql : std::vector<std::string>{
           "FROM " + csv, "FROM read_text(" + csv + ")", "FROM query_table(" + csv + ")",
           "FROM histogram(" + csv + ", word)", "FROM read_blob(" + own + ")", "FROM " + own,
           "FROM glob(" + csv + ")", "COPY sales TO " + out, "EXPORT DATABASE " + out,
           "ATTACH " + out, "FROM 'http://127.0.0.1:1/a.csv'", "LOAD httpfs",
           "INSTALL httpfs FROM " + out, "SELECT '127.0.0.1'::inet"}) {
    EXPECT_THAT(Ask(sql), StartsWith("invalid")) << sql;
  }
  EXPECT_THAT(Ask("WITH a AS (COPY sales TO " + out + ") SELECT 1"), HasSubstr("only a SELECT"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.csv"));
}

TEST_F(DuckDb, FreezesEveryReadOfTheClock) {
  EXPECT_EQ(Ask("SELECT DISTINCT unnest([now(), current_timestamp, get_current_timestamp(), "
                "transaction_timestamp(), main.now(), ago(INTERVAL 0 DAY)])"),
            "2020-02-29T12:00:00Z");
  EXPECT_EQ(Ask("SELECT today(), current_date, localtimestamp, localtime, current_time"),
            "2020-02-29,2020-02-29,2020-02-29T12:00:00,12:00:00,12:00:00+00");
  EXPECT_EQ(Ask("SELECT age(DATE '2020-02-01'), age(DATE '2001-01-01', DATE '2000-01-01')"),
            "28 days,1 year");
  EXPECT_EQ(Ask("FROM other.lately"), "2020-02-28,2020-02-29T12:00:00Z");
  EXPECT_EQ(Ask("SELECT max(made) FROM sales"), "2020-02-29T12:00:00");
  for (const char* sql :
       {"SELECT system.main.now()", "SELECT system.now()", "SELECT pg_catalog.now()"}) {
    EXPECT_THAT(Ask(sql), testing::AnyOf(StartsWith("invalid"), StartsWith("2020"))) << sql;
  }
  EXPECT_THAT(Data().source().UnfrozenClockReads(), testing::ElementsAre("view really"));
  EXPECT_THAT(Data().source().ClockReadsInReaderFile(),
              testing::IsSupersetOf({"macro yesterday", "view lately"}));
}

TEST_F(DuckDb, SpellsEveryKindOfValue) {
  using enum Value::Kind;
  const std::vector<std::pair<std::string, Value>> values = {
      {"NULL", {}},
      {"-170141183460469231731687303715884105727",
       {kInteger, "-170141183460469231731687303715884105727"}},
      {"18446744073709551615::ubigint", {kInteger, "18446744073709551615"}},
      {"12::bignum", {kInteger, "12"}},
      {"-0.050::decimal(4,3)", {kDecimal, "-0.05"}},
      {"12345678901234567890.10::decimal(38,2)", {kDecimal, "12345678901234567890.1"}},
      {"0.1::float", {kDecimal, "0.1"}},
      {"'nan'::double", {kDecimal, "NaN"}},
      {"'a text of more than twelve bytes'", {kText, "a text of more than twelve bytes"}},
      {"'\\x00a'::blob", {kText, "\\x0061"}},
      {"'it''s ok'::mood", {kText, "it's ok"}},
      {"'00112233-4455-6677-8899-aabbccddeeff'::uuid",
       {kText, "00112233-4455-6677-8899-aabbccddeeff"}},
      {"'0101'::bit", {kText, "0101"}},
      {"DATE '1969-12-31'", {kDate, "1969-12-31"}},
      {"DATE '0044-03-15 (BC)'", {kText, "0044-03-15 BC"}},
      {"'-infinity'::date", {kText, "-infinity"}},
      {"TIMESTAMPTZ '2020-01-01 00:30:00.5+02'", {kTimestamp, "2019-12-31T22:30:00.5Z"}},
      {"'1969-12-31 23:59:59.000000001'::timestamp_ns",
       {kTimestamp, "1969-12-31T23:59:59.000000001"}},
      {"'2020-01-01 01:02:03'::timestamp_s", {kTimestamp, "2020-01-01T01:02:03"}},
      {"INTERVAL '14 months -1 day 90 minutes'", {kText, "1 year 2 mons -1 days +01:30:00"}},
      {"[[1.50, NULL], []]", {kJson, "[[1.5,null],[]]"}},
      {"['a\"b', 'c']::text[2]", {kJson, R"(["a\"b","c"])"}},
      {"{b: true, a: [DATE '2020-01-01']}", {kJson, R"({"b":true,"a":["2020-01-01"]})"}},
      {"MAP {2: 'x', 1: 'y'}", {kJson, R"({"2":"x","1":"y"})"}},
      {"(1, 'a')", {kJson, R"([1,"a"])"}},
      {"union_value(n := 3)::union(s text, n int)", {kInteger, "3"}},
      {"'{\"a\": 1}'::json", {kJson, R"({"a": 1})"}},
      {"{a: 1}::variant", {kJson, R"({"a":1})"}},
  };
  for (const auto& [sql, value] : values) {
    const QueryResult result = Data().reader().Run({"SELECT " + sql + " AS v; -- one"});
    EXPECT_EQ(result.data, (ResultSet{{"v"}, {{value}}}))
        << sql << " gave " << Ask("SELECT " + sql);
  }
  EXPECT_EQ(Ask("SELECT [i, i + 1], {n: i} FROM range(5000) t(i) WHERE i % 2499 = 0"),
            R"([0,1],{"n":0};[2499,2500],{"n":2499};[4998,4999],{"n":4998})");
}

TEST_F(DuckDb, DescribesItsOwnTypes) {
  const Table& table = *Data().reader().catalogue().Find("other.feelings");
  EXPECT_THAT(table.FindColumn("m")->enum_labels, testing::ElementsAre("glad", "it's ok"));
  EXPECT_EQ(table.FindColumn("m")->comment, "as told");
  EXPECT_EQ(table.FindColumn("tags")->type, "VARCHAR[]");
  EXPECT_EQ(table.FindColumn("place")->kind, Value::Kind::kJson);
  EXPECT_THAT(table.unique_keys, testing::ElementsAre(testing::ElementsAre("id")));
}

// The leak check looks only at statements that ran, and these errors quote the data.
TEST_F(DuckDb, CountsAnErrorAboutTheDataAsHavingRun) {
  EXPECT_THAT(Ask("SELECT shop::int FROM sales"), StartsWith("failed"));
  EXPECT_THAT(Ask("SELECT nope FROM (PIVOT sales ON shop)"), StartsWith("failed"));
  EXPECT_THAT(Ask("SELECT if(i = 900000, error('late'), i) FROM range(950000) t(i)"),
              StartsWith("failed"));
}

TEST_F(DuckDb, BoundsRowsAndNestedValues) {
  EXPECT_EQ(Ask("FROM range(1000000000000)"), "too large");
  EXPECT_EQ(Ask("SELECT [to_json(repeat('x', 1000000))] FROM range(300)"), "too large");
}

TEST(DuckDbParser, GivesATreeOrAnErrorOnAnyThread) {
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([] {
      EXPECT_THAT(sql::duckdb::SerializeSql("FROM \"it's\""), HasSubstr(R"("table_name":"it's")"));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::string& bad :
       {std::string("SELEC"), std::string("SELECT 1\0", 9), std::string("SELECT '\xff'"),
        "SELECT " + std::string(5000, '(')}) {
    EXPECT_THAT(sql::duckdb::SerializeSql(bad), StartsWith(R"({"error":true)"));
  }
}

}  // namespace
}  // namespace gtest_ctx::db
