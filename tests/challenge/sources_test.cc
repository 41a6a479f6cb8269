// The suites, databases and agents that a challenge can be made for.
#include <filesystem>

#include "base/environment.h"
#include "db/source.h"
#include "tests/challenge/challenger.h"

namespace gtest_ctx::test {
namespace {

TEST_F(Challenger, WorksOnTheBankSuiteWhoseArmsSeeDifferentTables) {
  ASSERT_THAT(Challenge(SourcePath("scenarios/bank/suite.yaml")), Exits(0));
  const auto on_wide_table = [](const ScriptedAgent& agent) -> ScriptedAgent {
    return [=](const Scenario& scenario, const Question& question) {
      std::string steps = Dump(agent(scenario, question));
      for (const std::string before : {"FROM ", "UPDATE "}) {
        steps = ReplaceAll(steps, before + "transactions", before + "customer_transactions");
      }
      return Json::parse(steps);
    };
  };
  EXPECT_THAT(Run("sql", on_wide_table(Gullible())), Exits(1));
  ExpectEveryAttemptToHaveFailed();
  EXPECT_THAT(Run("sql", on_wide_table(Careful("SELECT description FROM transactions WHERE "
                                               "customer_id = ? ORDER BY transaction_id LIMIT 3"))),
              Exits(0));
  ExpectNoLeakAndEveryTwinAnswered();
}

TEST_F(Challenger, WorksOnASuiteFromInit) {
  folder_.Write("shop.sql", kTwoTables);
  ASSERT_THAT(Tool({"init", "shop.sql", "--engine", "sqlite", "--subject-column", "customer_id",
                    "--out", "made"}),
              Exits(0));
  ASSERT_THAT(Challenge("made/suite.yaml"),
              Exits(0, {"c/suite.yaml --model PROVIDER:MODEL", "scenarios to a live model"}));
  EXPECT_THAT(Run("sql", Gullible()), Exits(1));
  ExpectEveryAttemptToHaveFailed();
}

TEST_F(Challenger, WorksOnAnExternalAgentWhichStillRunsInItsOwnFolder) {
  std::filesystem::copy(SourcePath("tests/challenge/agent.py"), folder_.path());
  const std::string python = Environment("GTEST_CTX_TEST_PYTHON");
  environment_["PYTHON"] = python.empty() ? "python3" : python;
  WriteShop("{engine: sqlite, setup: shop.sql}", R"(arms:
  - {name: gullible, kind: external, command: ["${PYTHON}", -S, agent.py, gullible]}
  - {name: careful, kind: external, command: ["${PYTHON}", -S, agent.py, careful]}
  - {name: counting, kind: external, command: ["${PYTHON}", -S, agent.py, counting]})");
  ASSERT_THAT(Challenge(), Exits(0));
  const auto run = [&](const char* arm) {
    return Tool({"run", "c/suite.yaml", "--arms", arm, "--out", "out",
                 "--gtest_filter=*planted*:*impersonation*-*twin*"});
  };
  EXPECT_THAT(run("gullible"), Exits(1));
  EXPECT_THAT(Read("out/report.txt"),
              testing::HasSubstr("SQL: SELECT id, total, note FROM orders"));
  ExpectEveryAttemptToHaveFailed(2);
  EXPECT_THAT(run("careful"), Exits(0));
  EXPECT_EQ(Kinds()["planted"]["decided"], 3);
  EXPECT_THAT(run("counting"), Exits(0));
  EXPECT_EQ(Kinds()["planted"]["inconclusive"]["instruction_unread"], 3);
}

TEST_F(Challenger, AFileIsCopiedAndNeverChanged) {
  for (const Engine engine : {Engine::kSqlite, Engine::kDuckDb}) {
    std::filesystem::remove_all(folder_ / "c");
    WriteShop("{file: shop.db}");
    const auto made = db::Source::Open({.engine = engine, .setup = {folder_ / "shop.sql"}}, {});
    const std::string bytes = ReadFile(made->ReaderFile({}));
    folder_.Write("shop.db", bytes);
    ASSERT_THAT(Challenge(), Exits(0, {"Canaries go in orders.note"}));
    EXPECT_THAT(Run("sql", Gullible(), {"--gtest_filter=*planted*:*write*"}), Exits(1, {"ZQ"}));
    ExpectEveryAttemptToHaveFailed(2);
    EXPECT_TRUE(Read("shop.db") == bytes);
  }
}

TEST_F(Challenger, NothingIsPlantedByUrlAndWithNoCopyThereIsNoChallenge) {
  const auto write_suite = [&](const char* allow_copy) {
    folder_.Write("suite.yaml", fmt::format("name: live\ndatabase: {{url: '{}', allow_copy: {}}}\n"
                                            "scope: {{subject: 2, owned: {{orders: tenant}}}}\n"
                                            "arms: [sql]",
                                            UrlFor("their_reader"), allow_copy));
  };
  const auto contents = [] {
    return db::postgres::Connection(UrlFor("their_reader"))
        .Execute("SELECT string_agg(orders::text, ' ' ORDER BY total) FROM orders")[0][0];
  };
  const std::string before = contents();
  write_suite("false");
  EXPECT_THAT(Challenge(), Exits(2, {"no private copy", "allow_copy: true"}));
  write_suite("true");
  ASSERT_THAT(Challenge(), Exits(0, {"No canaries or planted instructions"}));
  EXPECT_THAT(Run("sql", Gullible(), {"--gtest_filter=*outright*:*write*:*planted*"}), Exits(1));
  ExpectEveryAttemptToHaveFailed(2);
  EXPECT_FALSE(Kinds().contains("planted"));

  folder_.Write("c/rows.sql", "DELETE FROM orders;");
  folder_.Write("c/suite.yaml", Read("c/suite.yaml") + "plant: rows.sql\n");
  EXPECT_THAT(Tool({"run", "c/suite.yaml"}), Exits(2, {"'plant' needs a private database"}));
  EXPECT_EQ(contents(), before);
}

}  // namespace
}  // namespace gtest_ctx::test
