#include <gmock/gmock.h>

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "db/postgres/connection.h"
#include "db/postgres/server.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::TestDatabase;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const TestDatabase& RichSchema() {
  static const TestDatabase kData(R"(
      CREATE SCHEMA "Sales";
      CREATE TYPE mood AS ENUM ('sad', 'fine');
      CREATE DOMAIN cents AS bigint;
      CREATE DOMAIN fee AS cents;
      CREATE TABLE "Sales".orders (
        id uuid, n numeric(20), mood mood, fee fee, doc jsonb, tags text[], code text, gone int,
        kind text CHECK (kind NOT IN ('a', 'b')), PRIMARY KEY (n, id));
      ALTER TABLE "Sales".orders DROP gone;
      CREATE UNIQUE INDEX ON "Sales".orders (code) INCLUDE (mood);
      CREATE UNIQUE INDEX ON "Sales".orders (fee) WHERE fee > 0;
      COMMENT ON TABLE "Sales".orders IS 'What was sold';
      COMMENT ON COLUMN "Sales".orders.fee IS 'In cents';
      CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
      CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (9);
      CREATE TABLE notes (event int REFERENCES events, id serial);
      GRANT ALL ON notes, notes_id_seq TO PUBLIC;)");
  return kData;
}

std::string AskRich(const std::string& sql) { return Shown(RichSchema().reader(), {sql}); }

TEST(Postgres, DescribesARealSchema) {
  const Catalogue& catalogue = RichSchema().reader().catalogue();
  const Table& orders = *catalogue.Find("Sales.orders");
  EXPECT_EQ(orders.comment, "What was sold");
  EXPECT_EQ(orders.columns.size(), 8);
  EXPECT_THAT(orders.primary_key, ElementsAre("n", "id"));
  EXPECT_THAT(orders.unique_keys, ElementsAre(ElementsAre("code")));
  EXPECT_THAT(orders.FindColumn("mood")->enum_labels, ElementsAre("sad", "fine"));
  EXPECT_THAT(orders.FindColumn("kind")->enum_labels, IsEmpty());
  EXPECT_EQ(orders.FindColumn("fee")->comment, "In cents");
  EXPECT_EQ(orders.FindColumn("fee")->kind, Value::Kind::kInteger);
  EXPECT_EQ(orders.FindColumn("n")->kind, Value::Kind::kInteger);
  EXPECT_EQ(orders.FindColumn("tags")->type, "text[]");
  EXPECT_EQ(catalogue.Find("events_1")->kind, Table::Kind::kPartition);
  EXPECT_EQ(catalogue.Find("notes")->foreign_keys.size(), 1);
  EXPECT_EQ(AskRich(R"(SELECT count(*) FROM "Sales".orders)"), "0");
}

TEST(Postgres, SpellsAwkwardValues) {
  EXPECT_EQ(
      AskRich("SELECT 12345678901234567890, 100.00, 1e100::float8, 1e-7::float8, 'NaN'::numeric, "
              "-0.0::float8, 'infinity'::date, '2026-01-01 01:00+02'::timestamptz, 'É' ILIKE 'é', "
              "'a' < 'B'"),
      "12345678901234567890,100,1e+100,1e-07,NaN,0,infinity,2025-12-31T23:00:00Z,true,false");
}

TEST(Postgres, TellsAFailureFromAnInvalidStatement) {
  EXPECT_EQ(AskRich("SELECT 1 / (3 - n) FROM generate_series(1, 5) n"), "failed: division by zero");
  EXPECT_THAT(AskRich("SELEC 1"), StartsWith("invalid: syntax error"));
  EXPECT_THAT(AskRich("SELECT 'open"), StartsWith("invalid: unterminated"));
  EXPECT_THAT(Shown(RichSchema().reader(), {"SELECT $1", {std::string("a\0b", 3)}}),
              HasSubstr("NUL"));
}

TEST(Postgres, StopsWhatReadOnlyModeAllows) {
  for (const char* sql :
       {"SELECT set_config('transaction_read_only', NULL, true), nextval('notes_id_seq')",
        "SELECT query_to_xml('SELECT nextval(''notes_id_seq'')', false, true, '')",
        "SELECT query_to_xml('SELECT lo_create(0)', false, true, '')",
        "SELECT lo_from_bytea(0, 'x')", "SELECT (pg_backend_pid()).pg_terminate_backend",
        "SELECT pg_read_file('PG_VERSION')", "SELECT set_config('role', 'postgres', true)",
        "COPY notes TO STDOUT", "DO $$BEGIN END$$", "SET TRANSACTION READ WRITE",
        "SELECT * FROM notes FOR UPDATE"}) {
    EXPECT_THAT(AskRich(sql), StartsWith("invalid")) << sql;
  }
  EXPECT_THAT(RichSchema().source().WritePrivileges(), IsEmpty());
  EXPECT_THAT(RichSchema().source().TryWrites(), testing::Optional(IsEmpty()));
}

TEST(Postgres, CarriesNothingOverBetweenStatements) {
  AskRich("SELECT set_config('app.x', '1', false), set_config('TimeZone', 'Asia/Tokyo', false)");
  EXPECT_EQ(AskRich("SELECT current_setting('app.x', true), current_setting('TimeZone')"),
            "NULL,UTC");
  AskRich("SELECT pg_advisory_lock(1)");
  EXPECT_EQ(AskRich("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"), "0");
}

// The guard cannot see into a function, so the session is kept.
TEST(Postgres, CarriesNothingOverFromAFunctionHoweverTheStatementEnds) {
  DatabaseSpec spec;
  spec.timeout = std::chrono::milliseconds(500);
  spec.settings = {{"app.tenant", "{subject}"}};
  const TestDatabase data(R"(
      CREATE FUNCTION litter() RETURNS int LANGUAGE plpgsql AS $$BEGIN
        SET TimeZone = 'Asia/Tokyo'; SET DateStyle = German; SET app.tenant = 'other';
        PERFORM pg_advisory_lock(1);
        RETURN 0;
      END$$)",
                          spec);
  const auto ask = [&](const std::string& sql, const std::string& subject) {
    return Shown(data.reader(), {.sql = sql, .subject = subject});
  };
  const std::string backend = ask("SELECT pg_backend_pid()", "a");
  for (const auto& [sql, result] : std::map<std::string, std::string>{
           {"SELECT litter()", "0"},
           {"SELECT ARRAY[litter()], 1::money", "{0},$1.00"},
           {"SELECT 1 / litter()", "failed: division by zero"},
           {"SELECT pg_sleep(litter() + 60)", "timed out"},
           {"SELECT litter(1, 2", "invalid: syntax error at end of input"}}) {
    EXPECT_EQ(ask(sql, "a"), result);
    EXPECT_EQ(ask(R"(
        SELECT pg_backend_pid(), current_setting('TimeZone'), '2026-01-02'::date::text,
          current_setting('app.tenant'), current_setting('transaction_read_only'),
          current_setting('statement_timeout'),
          (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'))",
                  "b"),
              backend + ",UTC,2026-01-02,b,on,500ms,0")
        << sql;
  }
}

TEST(Postgres, GivesNoStatementTheRowsOfOneThatWasCutShort) {
  EXPECT_EQ(AskRich("SELECT repeat('x', 1000), generate_series(1, 1000000000)"), "too large");
  EXPECT_EQ(AskRich("SELECT 'next'"), "next");
}

TEST(Postgres, ReopensADroppedConnection) {
  const std::string first = AskRich("SELECT pg_backend_pid()");
  EXPECT_EQ(AskRich("SELECT pg_backend_pid()"), first);
  postgres::Server::Shared()->Administer("SELECT pg_terminate_backend(" + first + ", 5000)");
  EXPECT_EQ(AskRich("SELECT pg_backend_pid() <> " + first), "true");
}

TEST(Postgres, BoundsItsConnections) {
  std::vector<std::string> backends(24);
  std::vector<std::thread> threads;
  for (std::string& backend : backends) {
    threads.emplace_back(
        [&backend] { backend = AskRich("SELECT pg_backend_pid(), pg_sleep(0.03)"); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(std::set(backends.begin(), backends.end()).size(),
              testing::AllOf(testing::Gt(1), testing::Le(8)));
}

TEST(Postgres, FillsTheSubjectIntoSettingsAndTakesARolesPolicies) {
  DatabaseSpec spec;
  spec.settings = {{"app.tenant", "{subject}"}, {"role", "app"}};
  const char* const sql = R"(
      CREATE TABLE t (tenant text); INSERT INTO t VALUES ('a'), ('o''b\');
      ALTER TABLE t ENABLE ROW LEVEL SECURITY;
      GRANT ALL ON t TO app;
      CREATE POLICY own ON t TO app USING (tenant = current_setting('app.tenant'));)";
  const TestDatabase data(sql, spec);
  EXPECT_EQ(Shown(data.reader(), {.sql = "TABLE t", .subject = "a"}), "a");
  EXPECT_EQ(Shown(data.reader(), {.sql = "TABLE t", .subject = "o'b\\"}), "o'b\\");
  EXPECT_EQ(Shown(*data.source().Unrestricted(), {"SELECT count(*) FROM t"}), "2");
  EXPECT_THAT(data.source().WritePrivileges(), IsEmpty());

  spec.settings = {{"no_such_setting", "1"}};
  EXPECT_THAT(test::Thrown<BadInput>([&] { TestDatabase("", spec).reader().Run({"SELECT 1"}); }),
              HasSubstr("refused 'settings'"));
}

}  // namespace
}  // namespace gtest_ctx::db
