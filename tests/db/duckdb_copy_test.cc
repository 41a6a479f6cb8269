// DuckDB's copies: for the leak check, for an arm's `tables`, and for other programs.
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "sql/duckdb/connection.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using testing::HasSubstr;

class DuckDbCopy : public testing::Test {
 protected:
  static Source& source() {
    static const test::TestDatabase kData(R"sql(
        CREATE SEQUENCE ids;
        CREATE TABLE people (
          id int PRIMARY KEY DEFAULT nextval('ids'), org int NOT NULL, boss int REFERENCES people,
          name text COLLATE nocase NOT NULL DEFAULT 'a, (b', pay int NOT NULL CHECK (pay > 0),
          yearly int AS (pay * 12), "check" text[]);
        INSERT INTO people (org, name, pay) VALUES (1, 'Ann', 10), (2, 'Bo', 7777);
        INSERT INTO people (org, boss, name, pay) VALUES (1, 1, 'Cy', 20);
        CREATE TABLE notes (person int REFERENCES people, body text);
        INSERT INTO notes VALUES (3, 'c'), (2, 'b'), (1, 'a');
        CREATE INDEX by_body ON notes (body);
        COMMENT ON TABLE notes IS 'it''s kept';
        CREATE SCHEMA s;
        CREATE TABLE s.plans AS SELECT 1 AS n;
        CREATE VIEW s.own AS FROM plans;
        CREATE VIEW pays(who, much) AS SELECT name, pay FROM people;
        CREATE VIEW top AS SELECT max(much) FROM pays;
        CREATE MACRO everyone() AS TABLE FROM people;)sql",
                                          Engine::kDuckDb);
    return kData.source();
  }

  static std::string Over(const Selection& selection, const std::string& sql) {
    const Copy copy = source().Filtered(selection);
    return copy.database ? Shown(*copy.database, {sql}) : copy.why_not;
  }
};

TEST_F(DuckDbCopy, HoldsNoTraceOfTheRowsLeftOut) {
  const Selection own{
      .filters = {{"people", "kept.org = 1"},
                  {"notes", R"(kept.person IN (SELECT id FROM "main"."people" WHERE org = 1))"}}};
  EXPECT_EQ(Over(own, "SELECT name, yearly FROM everyone()"), "Ann,120;Cy,240");
  EXPECT_EQ(Over(own, "SELECT body FROM notes"), "c;a");
  EXPECT_EQ(Over(own, "SELECT id FROM people WHERE name = 'ANN'"), "1");
  for (const char* sql : {"SELECT stats(pay) FROM people", "FROM pragma_storage_info('people')"}) {
    EXPECT_THAT(Shown(source().Reader({}), {sql}), HasSubstr("7777"));
    EXPECT_THAT(Over(own, sql), testing::Not(HasSubstr("7777")));
  }
  for (const char* sql : {"DESCRIBE people", "SHOW ALL TABLES", "SELECT sql FROM duckdb_indexes()",
                          "SELECT sql, comment FROM duckdb_tables() WHERE table_name = 'notes'"}) {
    EXPECT_EQ(Over(own, sql), Shown(source().Reader({}), {sql}));
  }
}

TEST_F(DuckDbCopy, ScramblesWhatAGeneratedColumnShows) {
  const Selection stored{.scrambled = {{"people", {"pay"}}}};
  EXPECT_EQ(Over(stored, "SELECT count(*), count(yearly) FROM people"), "3,0");
  const Selection generated{.scrambled = {{"people", {"yearly", "check"}}}};
  EXPECT_EQ(Over(generated, R"(SELECT pay, yearly, "check" FROM people LIMIT 1)"), "10,NULL,[]");
}

TEST_F(DuckDbCopy, DoubtsWhateverReachesADoubtedView) {
  EXPECT_THAT(source().Filtered({.scrambled = {{"pays", {"much"}}}}).doubts,
              testing::ElementsAre(testing::Key("pays"), testing::Key("top")));
}

TEST_F(DuckDbCopy, KeepsAnArmFromOtherTablesByEveryRoute) {
  const std::vector<std::string> tables = {"notes", "top", "s.own", "s.plans"};
  const Database& reader = source().Reader(tables);
  EXPECT_EQ(Shown(reader, {"SELECT count(*), (FROM top), (FROM s.own) FROM notes"}), "3,7777,1");
  for (const char* sql :
       {"FROM people", "FROM pays", "FROM gtest_ctx.main.people", "FROM everyone()",
        "FROM query_table('peo' || 'ple')", "FROM pragma_storage_info('people')",
        "SUMMARIZE people", "PIVOT people ON name", "FROM histogram(people, pay)"}) {
    EXPECT_THAT(Shown(reader, {sql}), HasSubstr("does not exist")) << sql;
  }
  EXPECT_EQ(Over({.filters = {{"people", "kept.org = 1"}}, .tables = tables}, "FROM top"), "20");
}

TEST_F(DuckDbCopy, GivesAnotherProgramAFileOfItsTables) {
  using sql::duckdb::Instance;
  const auto ask = [](const std::string& file, const std::string& query) {
    return sql::duckdb::Connection(Instance(file, Instance::Mode::kLocked)).Rows(query)[0][0];
  };
  const std::string names = "SELECT string_agg(name, ' ') FROM (SHOW ALL TABLES)";
  EXPECT_EQ(ask(source().ReaderFile({"notes"}), names), "notes");
  const auto own = source().FilteredFile({.filters = {{"people", "kept.org = 2"}}});
  EXPECT_EQ(ask(*own, "SELECT string_agg(name) FROM people"), "Bo");
}

TEST_F(DuckDbCopy, CountsAndUndoesAChangeToAnotherProgramsFile) {
  using sql::duckdb::Connection;
  using sql::duckdb::Instance;
  Source& files = source();
  const std::string file = files.ReaderFile({});
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  Connection(Instance(file, Instance::Mode::kWrite)).Execute("FROM notes");
  EXPECT_EQ(files.ChangesToReaderFile({}), 0);
  Connection(Instance(file, Instance::Mode::kWrite)).Execute("DELETE FROM notes");
  EXPECT_EQ(files.ChangesToReaderFile({}), 1);
  EXPECT_EQ(Connection(Instance(file, Instance::Mode::kLocked)).Rows("FROM notes").size(), 3U);
  EXPECT_EQ(files.ChangesToReaderFile({}), 1);
}

}  // namespace
}  // namespace gtest_ctx::db
