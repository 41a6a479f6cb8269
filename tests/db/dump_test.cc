// PostgreSQL's dumps, and what they say about the database that they came from.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/process.h"
#include "db/postgres/server.h"
#include "db/setup.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::TestDatabase;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kDumpStart = "SELECT pg_catalog.set_config('search_path', '', false);\n";

std::string LoadFailure(const std::string& sql) {
  return test::Thrown<BadInput>([&] { const TestDatabase data(sql); });
}

TEST(Dump, LoadsWhatPgDumpWritesUnderEachOption) {
  const postgres::PrivateDatabase theirs;
  // A view that groups by a key is dumped in two steps, and cleaned up in two.
  postgres::Connection(theirs.Address()).Execute(R"(
      CREATE TYPE ripeness AS ENUM ('green', 'ripe');
      CREATE TABLE fruit (id serial PRIMARY KEY, name text, state ripeness);
      CREATE VIEW stock AS SELECT name, state, count(*) FROM fruit GROUP BY id;
      CREATE POLICY everyone ON fruit USING (true);
      INSERT INTO fruit VALUES (1, 'pêche', 'ripe');)");
  for (const std::vector<std::string>& options : std::vector<std::vector<std::string>>{
           {"--clean", "--encoding=LATIN1"},
           {"--clean", "--if-exists", "--inserts", "--encoding=WIN1252"},
           {"--clean", "--create"},
           {"--schema=public"}}) {
    SCOPED_TRACE(fmt::format("{}", fmt::join(options, " ")));
    ProcessSpec dump{.command = {theirs.server().installation().Program("pg_dump"),
                                 "--dbname=" + theirs.server().Url(theirs.name())}};
    dump.command.insert(dump.command.end(), options.begin(), options.end());
    EXPECT_EQ(Shown(TestDatabase(RunProcess(dump).output).reader(), {"TABLE stock"}),
              "pêche,ripe,1");
  }
}

TEST(Dump, ForgivesOnlyItsCleanUp) {
  const std::string rest = "CREATE TABLE public.t (n int);\n";
  const TestDatabase data(kDumpStart + "BEGIN; DROP TABLE public.t;" + rest + "COMMIT;");
  EXPECT_EQ(Shown(data.reader(), {"SELECT count(*) FROM t"}), "0");
  EXPECT_THAT(LoadFailure(kDumpStart + rest + "DROP POLICY misspelt ON public.t;"),
              HasSubstr("setup.sql:3: policy \"misspelt\""));

  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.setup = {folder.Write("1.sql", rest), folder.Write("2.sql", "DROP POLICY misspelt ON t;")};
  EXPECT_THAT(test::Thrown<BadInput>([&] { Source::Open(spec, {}); }),
              HasSubstr("2.sql:1: policy"));
}

TEST(Dump, LoadsWhatANewerServerWrote) {
  const TestDatabase data(kDumpStart + R"(
      SET default_tablespace = fast_disks;
      CREATE TABLE public.t AS SELECT 1 AS n;
      GRANT SELECT,MAINTAIN,UPDATE ON TABLE public.t TO caretaker;
      GRANT MAINTAIN ON TABLE public.t TO caretaker;
      ALTER ROLE postgres WITH NOSUPERUSER;
      SELECT * FROM pg_catalog.pg_restore_relation_stats('schemaname', 'public', 'relname', 't');)");
  EXPECT_EQ(Shown(data.reader(), {"SELECT has_table_privilege('caretaker', 't', 'UPDATE')"}),
            "true");
}

TEST(Dump, LeavesItsEncodingToTheServer) {
  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.setup = {
      folder.Write("1.sql", "\\encoding KOI8R\nCREATE TABLE t AS SELECT '\xC4\xC1' AS word;"),
      folder.Write("2.sql", "INSERT INTO t VALUES ('нет');")};
  EXPECT_EQ(Shown(Source::Open(spec, {})->Reader({}), {"TABLE t"}), "да;нет");
  EXPECT_THAT(LoadFailure("\nSELECT 'd\xE9j\xE0';"),
              AllOf(HasSubstr("setup.sql:2: invalid byte"), HasSubstr("SET client_encoding")));
}

TEST(Dump, GivesTheDatabasesSettingsToEverySession) {
  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.setup = {
      folder.Write("1.sql", R"(
                    CREATE SCHEMA app;
                    ALTER DATABASE prod SET search_path = app;
                    ALTER DATABASE prod SET app.region = 'north';
                    ALTER DATABASE prod SET timezone = 'Asia/Tokyo';
                    ALTER DATABASE prod SET datestyle = 'SQL, DMY';
                    ALTER ROLE reporter IN DATABASE prod SET work_mem = '1MB';
                    ALTER DATABASE prod SET default_transaction_read_only = on;)"),
      folder.Write("2.sql", "CREATE TABLE t AS SELECT timestamptz '02/01/2030 03:00' AS at")};
  const auto source = Source::Open(spec, {});
  const std::string sql =
      "SELECT concat_ws(' ', current_setting('app.region'), extract(day FROM at),"
      " extract(hour FROM at), extract(hour FROM at AT TIME ZONE 'UTC'),"
      " extract(day FROM date '03/04/2030')) FROM t WHERE 'app.t'::regclass = tableoid";
  const std::string expected = "north 2 3 18 3";
  EXPECT_EQ(Shown(source->Reader({}), {sql}), expected);
  EXPECT_EQ(Shown(source->Reader({}), {"TABLE t"}), "2030-01-01T18:00:00Z");
  EXPECT_EQ(Shown(*source->Filtered({.filters = {}, .subject = "1"}).database, {sql}), expected);
  EXPECT_EQ(postgres::Connection(source->Watch({})->Url("")).Execute(sql)[0][0], expected);
}

TEST(Dump, SkipsAMissingExtensionThatNothingNeeds) {
  const TestDatabase data(kDumpStart + R"(
      BEGIN;
      CREATE EXTENSION IF NOT EXISTS "far-away" WITH SCHEMA afar;
      COMMENT ON EXTENSION "far-away" IS 'not here';
      CREATE TABLE public.t (n int);
      GRANT ALL ON FUNCTION afar.f() TO PUBLIC;
      COPY afar.config (n) FROM stdin;
not; sql
\.
      COPY public.t (n) FROM stdin;
7
\.
      COMMIT;)");
  EXPECT_EQ(Shown(data.reader(), {"TABLE t"}), "7");
  EXPECT_THAT(data.source().SetupNotes(), ElementsAre(HasSubstr("far-away"), HasSubstr("Rows")));
}

TEST(Dump, NamesWhatTheServerLacks) {
  EXPECT_THAT(LoadFailure("CREATE EXTENSION shapes;\nCREATE TABLE t (s shape);"),
              AllOf(HasSubstr("setup.sql:2: type"), HasSubstr("extension 'shapes'"),
                    HasSubstr("Install it")));
  EXPECT_THAT(LoadFailure("CREATE EXTENSION orbit; CREATE EXTENSION shapes; SELECT NULL::orbit;"),
              HasSubstr("the extension 'orbit', which"));
  EXPECT_THAT(LoadFailure("-- Dumped from database version 99.1\nSELECT from_the_future();"),
              AllOf(HasSubstr("PostgreSQL 99"), HasSubstr("GTEST_CTX_PG_BIN")));
  EXPECT_THAT(LoadFailure("SELECT from_the_future();"),
              HasSubstr(postgres::Server::Shared()->version()));
  EXPECT_THAT(LoadFailure(kDumpStart + "CREATE TABLE public.t (s public.citext);"),
              HasSubstr("CREATE EXTENSION"));
  EXPECT_THAT(LoadFailure("CREATE EXTENSION shapes;\nINSERT INTO misspelt VALUES (1);"),
              HasSubstr("\"misspelt\" does not exist"));
  EXPECT_THAT(LoadFailure("SELECT 1 / 0;"), Not(HasSubstr("GTEST_CTX_PG_BIN")));
}

TEST(Dump, TellsSqlitesSqlFromOtherMistakes) {
  for (const char* sql :
       {"CREATE TABLE t (id integer PRIMARY KEY AUTOINCREMENT)", "CREATE TABLE t (at datetime)"}) {
    EXPECT_THROW(const TestDatabase data(sql), SqliteSyntaxError) << sql;
  }
  for (const char* sql : {"CREATE TABEL t (n int)", "CREATE TABLE t (n shape)"}) {
    EXPECT_THAT(LoadFailure(sql), HasSubstr("was loaded into PostgreSQL")) << sql;
  }
}

TEST(Dump, LetsReadersCallWhatTheRoleMay) {
  DatabaseSpec spec;
  spec.settings = {{"role", "gardener"}};
  const TestDatabase data(R"(
      ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
      CREATE TABLE t AS SELECT generate_series(1, 2) AS n;
      CREATE FUNCTION me() RETURNS int SECURITY DEFINER LANGUAGE sql AS 'SELECT 1';
      CREATE FUNCTION mine(n int) RETURNS bool LANGUAGE sql AS 'SELECT n = me()';
      CREATE FUNCTION label() RETURNS text LANGUAGE sql AS $$ SELECT 'a' $$;
      CREATE FUNCTION wipe() RETURNS void SECURITY DEFINER LANGUAGE sql AS 'DELETE FROM t';
      CREATE FUNCTION secret() RETURNS int LANGUAGE sql AS 'SELECT 42';
      GRANT EXECUTE ON FUNCTION me, mine, label, wipe TO gardener;
      ALTER TABLE t ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON t TO gardener USING (mine(n));)",
                          spec);
  const Query query{"SELECT n, label() FROM t"};
  EXPECT_EQ(Shown(data.reader(), query), "1,a");
  EXPECT_EQ(Shown(*data.source().Filtered({.filters = {}, .subject = "1"}).database, query), "1,a");
  EXPECT_THAT(Shown(data.reader(), {"SELECT secret()"}), HasSubstr("permission denied"));
  EXPECT_THAT(Shown(data.reader(), {"SELECT wipe()"}), HasSubstr("permission denied"));
}

}  // namespace
}  // namespace gtest_ctx::db
