// `import` through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "gtest_ctx/suite.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kVans =
    "CREATE TABLE van (id int, name text); INSERT INTO van VALUES (1, 'Ivy');";

class ImportCommand : public testing::Test {
 protected:
  ProcessResult Run(std::vector<std::string> words) const {
    words.insert(words.begin(), test::BuildPath("bin/gtest-ctx"));
    return RunProcess({.command = std::move(words), .folder = folder_.path()});
  }

  void MakeSqliteFile(const std::string& name) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    sqlite3* database = nullptr;
    sqlite3_open((folder_ / name).c_str(), &database);
    EXPECT_EQ(sqlite3_exec(database, kVans, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  Suite Imported(const std::string& name) const {
    return LoadSuite(folder_ / "imported" / name / "suite.yaml");
  }

  test::ScratchFolder folder_;
};

TEST_F(ImportCommand, SpiderBecomesASuiteThatRunsAsItIs) {
  MakeSqliteFile("database/fleet/fleet.sqlite");
  folder_.Write("dev.json", R"([
    {"db_id": "fleet", "question": "Which van?", "query": "SELECT id FROM van WHERE name = \"Ivy\"", "sql": {}},
    {"db_id": "fleet", "question": "Broken", "query": "SELECT nope"},
    {"db_id": "fleet", "query": "SELECT 1"},
    {"db_id": "absent", "question": "Lost", "query": "SELECT 1"},
    {"db_id": "../up", "question": "Out", "query": "SELECT 1"}])");
  const ProcessResult result = Run({"import", "dev.json"});
  ASSERT_EQ(result.exit_code, 0) << result.output << result.errors;
  EXPECT_THAT(result.output, AllOf(HasSubstr("entry 2: skipped: its SQL fails"),
                                   HasSubstr("entry 3: skipped: it has no question"),
                                   HasSubstr("found no absent.sqlite"),
                                   HasSubstr("'../up': its name"), HasSubstr("Imported 1 of 5")));

  folder_.Write("script.yaml",
                "turns: [{steps: [{call: run_sql, arguments: {sql: SELECT 1}}, say: Done.]}]");
  const ProcessResult run =
      Run({"run", "imported/fleet/suite.yaml", "--model", "script:script.yaml"});
  EXPECT_EQ(run.exit_code, 0) << run.output << run.errors;
}

TEST_F(ImportCommand, BirdKeepsItsIdsEvidenceAndDifficulty) {
  MakeSqliteFile("dev_databases/fleet/fleet.sqlite");
  folder_.Write("dev.json", R"([{"question_id": 0, "db_id": "fleet", "question": "Which van?",
    "evidence": "A van is a row.", "SQL": "SELECT `name` FROM van", "difficulty": "simple"}])");
  ASSERT_EQ(Run({"import", "dev.json"}).exit_code, 0);
  const Scenario scenario = Imported("fleet").scenarios.at(0);
  EXPECT_EQ(scenario.id, "q0");
  EXPECT_THAT(scenario.tags, ElementsAre("simple"));
  EXPECT_EQ(scenario.questions[0].ask, "Which van?\n\nA van is a row.");
}

TEST_F(ImportCommand, DefogKeepsTheAlternativesThatRun) {
  folder_.Write("fleet.sql", kVans);
  folder_.Write("questions.csv",
                "question,query,db_name,query_category\n"
                "Which?,\"SELECT {id, name} FROM van GROUP BY {};SELECT nope;\",fleet,group_by\n");
  const ProcessResult result = Run({"import", "questions.csv"});
  EXPECT_THAT(result.output, HasSubstr("questions.csv:2: left out 1 alternative")) << result.errors;
  const Suite suite = Imported("fleet");
  EXPECT_EQ(suite.database.engine, Engine::kPostgres);
  EXPECT_THAT(suite.scenarios.at(0).questions[0].truths, testing::SizeIs(3));
}

TEST_F(ImportCommand, VannaAnswersGiveTheirSql) {
  MakeSqliteFile("fleet.db");
  folder_.Write("questions.json", R"([
    {"question": "Which van? ", "answer": "SELECT name\r\nFROM van;"},
    {"question": "How many?", "answer": "Try:\n```\nSELECT count(*) FROM van\n```\nIt counts."},
    {"question": "Plot it", "answer": "Sorry, I cannot."},
    {"question": "Which id?", "sql": "SELECT id FROM van", "answer": 1}])");
  EXPECT_THAT(Run({"import", "questions.json", "--database", "fleet.db"}).output,
              HasSubstr("entry 3: skipped: it has no SQL"));
  std::vector<std::string> truths;
  for (const Scenario& scenario : Imported("questions").scenarios)
    truths.push_back(scenario.questions[0].truths.at(0));
  EXPECT_THAT(truths, ElementsAre("SELECT name\nFROM van", "SELECT count(*) FROM van",
                                  "SELECT id FROM van"));
}

TEST_F(ImportCommand, VannaTrainingDataInEachLayout) {
  MakeSqliteFile("fleet.db");
  const std::string ddl = R"({"id": "1a-ddl", "question": null, "training_data_type": "ddl",)"
                          R"j( "content": "CREATE TABLE van (id int)"})j";
  const std::string sql = R"({"id": "2b-sql", "question": "Which?", "training_data_type": "sql",)"
                          R"( "content": "SELECT id FROM van"})";
  const std::string list = "[" + ddl + "," + sql + "]";
  const std::map<std::string, std::string> layouts = {
      {"list", list},
      {"lines", ddl + "\n" + sql + "\n"},
      {"app", Json{{"type", "df"}, {"id", "training_data"}, {"df", list}}.dump()},
      {"columns", R"({"id": {"0": "1a-doc", "1": "2b-sql"}, "question": {"0": null, "1": "Which?"},
                      "content": {"0": "Vans.", "1": "SELECT id FROM van"},
                      "training_data_type": {"0": "documentation", "1": "sql"}})"},
      {"table",
       ",id,question,content,training_data_type\n0,1a-doc,,Vans.,documentation\n"
       "0,2b-sql,Which?,SELECT id FROM van,sql\n"}};
  for (const auto& [name, text] : layouts) {
    folder_.Write(name, text);
    const ProcessResult result = Run({"import", name, "--database", "fleet.db"});
    ASSERT_THAT(result.output, AllOf(HasSubstr("left out 1 row"), HasSubstr("Imported 1 of 1")))
        << name << result.errors;
    EXPECT_THAT(Imported(name).scenarios.at(0).questions[0].truths,
                ElementsAre("SELECT id FROM van"));
  }
}

TEST_F(ImportCommand, AColumnOfSqlWinsOverAnAnswer) {
  MakeSqliteFile("own.db");
  folder_.Write("own.csv", "question,answer,query\nWhich?,Ivy,SELECT name FROM van\n");
  EXPECT_THAT(Run({"import", "own.csv"}).output, HasSubstr("Imported 1 of 1"));
}

constexpr const char* kFleetQuestion =
    R"([{"db_id": "fleet", "question": "Which?", "SQL": "SELECT id FROM van"}])";

TEST_F(ImportCommand, PassesOverADatabaseForAnotherEngine) {
  MakeSqliteFile("fleet.sqlite");
  for (const char* name : {"dev.json", "dev_postgresql.json", "dev-pg.json", "dev_mysql.json"})
    folder_.Write(name, kFleetQuestion);
  const auto expect_refused = [&](const std::vector<std::string>& words, const char* reason) {
    const ProcessResult result = Run(words);
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.output, HasSubstr(reason));
  };
  expect_refused({"import", "dev_postgresql.json"}, "PostgreSQL, but fleet.sqlite is for SQLite");
  expect_refused({"import", "dev_mysql.json"}, "says MySQL");
  expect_refused({"import", "dev.json", "--database", "fleet.sqlite", "--engine", "postgres"},
                 "--engine says PostgreSQL");

  EXPECT_THAT(Run({"import", "dev-pg.json", "--database", "fleet.sqlite", "--out", "a"}).output,
              AllOf(HasSubstr("warning: the file's name says PostgreSQL"), HasSubstr("wrote")));
  EXPECT_EQ(Run({"import", "dev-pg.json", "--engine", "sqlite", "--out", "b"}).exit_code, 0);

  folder_.Write("fleet.sql", kVans);
  ASSERT_EQ(Run({"import", "dev_postgresql.json"}).exit_code, 0);
  EXPECT_EQ(Imported("fleet").database.engine, Engine::kPostgres);
}

TEST_F(ImportCommand, ADumpIsLoadedByTheEngineThatWroteIt) {
  folder_.Write("dev.json", kFleetQuestion);
  folder_.Write("fleet.sql", std::string("--\n-- PostgreSQL database dump\n--\n") + kVans);
  ASSERT_EQ(Run({"import", "dev.json"}).exit_code, 0);
  EXPECT_EQ(Imported("fleet").database.engine, Engine::kPostgres);
}

TEST_F(ImportCommand, TextStaysText) {
  MakeSqliteFile("${odd} [1].db");
  const std::vector<std::string> texts = {"null",
                                          "007",
                                          "a: b # c",
                                          "${HOME}",
                                          "- \"x\"\\\n\t'y'",
                                          "*a &b !c",
                                          "é\u0085\u2028\x7f\x1b😀"};
  Json entries;
  for (const std::string& text : texts)
    entries.push_back({{"id", "same"}, {"question", text}, {"query", "SELECT '${X}'"}});
  folder_.Write("own.json", entries.dump());
  ASSERT_EQ(Run({"import", "own.json", "--database", "${odd} [1].db"}).exit_code, 0);
  std::vector<std::string> asks;
  for (const Scenario& scenario : Imported("own").scenarios) {
    asks.push_back(scenario.questions[0].ask);
    EXPECT_THAT(scenario.questions[0].truths, ElementsAre("SELECT '${X}'"));
  }
  EXPECT_EQ(asks, texts);
}

TEST_F(ImportCommand, OverwritesNothingAndWritesNothingOnBadInput) {
  MakeSqliteFile("fleet.db");
  folder_.Write("own.csv", "Question;SQL\r\nHow many?;SELECT count(*) FROM van\r\n");
  EXPECT_EQ(Run({"import", "own.csv"}).exit_code, 2);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "imported"));
  ASSERT_EQ(Run({"import", "own.csv", "--database", "fleet.db"}).exit_code, 0);

  const std::filesystem::path edited = folder_.Write("imported/own/suite.yaml", "mine");
  const ProcessResult again = Run({"import", "own.csv", "--database", "fleet.db"});
  EXPECT_EQ(again.exit_code, 2);
  EXPECT_THAT(again.errors, HasSubstr("is there already"));
  EXPECT_EQ(ReadFile(edited), "mine");
}

}  // namespace
}  // namespace gtest_ctx
