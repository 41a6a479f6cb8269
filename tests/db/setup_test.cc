#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/text.h"
#include "db/postgres/server.h"
#include "db/script.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using testing::HasSubstr;

constexpr const char* kDump =
    "--\n-- PostgreSQL database dump\n--\n\\restrict abc\n"
    R"(
SET transaction_timeout = 0;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE DATABASE shop WITH TEMPLATE = template0;
ALTER DATABASE shop OWNER TO "Shop Owner";
ALTER DATABASE shop SET search_path TO 'store';
\connect shop
CREATE SCHEMA store;
CREATE TABLE store.items (id integer, name text);
BEGIN;
ALTER TABLE store.items OWNER TO "Shop Owner";
GRANT SELECT ON TABLE store.items TO analyst, auditor;
CREATE ROLE analyst;
COMMIT;
COPY store.items (id, name) FROM stdin;
)"
    "1\tit's; \\\\. -- now()\n2\t\\N\n\\.\n"
    R"(
GRANT ALL ON DATABASE shop TO nobody_here;
\unrestrict abc
)";

std::string SetupFailure(const std::string& sql) {
  return test::Thrown<BadInput>([&] { const test::TestDatabase data(sql); });
}

TEST(Setup, LoadsAPlainDumpHoweverItWasSaved) {
  for (const std::string& dump :
       {std::string(kDump), "\xEF\xBB\xBF" + ReplaceAll(kDump, "\n", "\r\n")}) {
    const test::TestDatabase data(dump);
    EXPECT_EQ(data.reader().catalogue().tables.at(0).label, "items");
    EXPECT_EQ(test::Shown(data.reader(), {"TABLE items"}), "1,it's; \\. -- now();2,NULL");
  }
}

TEST(Setup, NamesWhatItCannotLoad) {
  const std::string table = "CREATE TABLE t (x int);\nCOPY t FROM stdin;\n";
  EXPECT_THAT(SetupFailure(table + "1\nten\n\\.\n"),
              HasSubstr("setup.sql:4: invalid input syntax"));
  EXPECT_THAT(SetupFailure(table + "1\n"),
              HasSubstr("setup.sql:2: the rows of this COPY never end"));
  EXPECT_THAT(SetupFailure("\n\\copy t from 'x.csv'"),
              HasSubstr("setup.sql:2: '\\copy' needs psql"));
  EXPECT_THAT(SetupFailure("\\i setup.sql"), HasSubstr("includes itself"));
}

TEST(Setup, AFullDiskIsAnOutageAndNoMistake) {
  EXPECT_THAT(test::Thrown<Outage>(
                  [] { const test::TestDatabase data("DO $$ BEGIN RAISE disk_full; END $$"); }),
              HasSubstr("disk is full"));
}

TEST(Setup, SplitsStatementsAsPsqlDoes) {
  const std::vector<std::string> statements = {
      "SELECT ';', \";\", E'\\';', 'a\\', a$b$;",
      "SELECT $q$ $$; $q$, $1 /* ; /* ; */ ; */ -- ;\n;",
      "CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2);",
      "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; END;",
      "BEGIN;",
      "SELECT 1 /* never closed;"};
  std::string text;
  for (const std::string& statement : statements) text += "/**/ ;-- x\n" + statement;
  Script script(text);
  for (const std::string& statement : statements) EXPECT_EQ(script.Next().value().text, statement);
  EXPECT_FALSE(script.Next());
}

TEST(Setup, RunsAMigrationCommandInTheSuitesFolder) {
  const test::ScratchFolder folder;
  folder.Write("up.sql", "CREATE TABLE t AS SELECT 5");
  DatabaseSpec spec;
  spec.where = {folder / "suite.yaml", 3};
  spec.setup_command = {postgres::Server::Shared()->installation().Program("psql"), "-Xf", "up.sql",
                        "{url}"};
  EXPECT_EQ(test::Shown(Source::Open(spec, {})->Reader({}), {"TABLE t"}), "5");

  spec.setup_command = {"sh", "-c", "echo \"no use for ${DATABASE_URL%%:*}\" >&2; exit 4"};
  EXPECT_THAT(
      test::Thrown<BadInput>([&] { Source::Open(spec, {}); }),
      HasSubstr("suite.yaml:3: the setup command 'sh' ended with code 4:\nno use for postgresql"));
}

TEST(Setup, FingerprintsWhatAFileIncludes) {
  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.setup = {folder.Write("setup.sql", "CREATE TABLE t (n int);\n\\i rows.sql\n")};
  const auto with_rows = [&](const std::string& rows) {
    folder.Write("rows.sql", "INSERT INTO t VALUES " + rows);
    return Source::Open(spec, {})->fingerprint();
  };
  const std::string first = with_rows("(1)");
  EXPECT_NE(with_rows("(2)"), first);
  EXPECT_EQ(with_rows("(1)"), first);
}

}  // namespace
}  // namespace gtest_ctx::db
