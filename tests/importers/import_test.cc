// `import` through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <filesystem>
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
