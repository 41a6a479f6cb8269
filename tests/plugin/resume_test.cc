// What --resume keeps of a turn that was cut short, and which changes make it ask a turn again.
#include <atomic>
#include <filesystem>

#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

class Resumed : public ProgramFixture {
 protected:
  static constexpr const char* kOwnSum =
      "SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'";

  Words Live(Words flags) const {
    flags.insert(flags.end(), {"--model=openai-chat:m", "--base-url", provider_.base_url()});
    return flags;
  }

  // The agent adds a line to the file `asked` for each turn.
  void WriteAgent(const std::string& sql) {
    WriteSmallSuite(folder_, "arms: [{name: a, kind: external, command: [sh, agent.sh]}]" +
                                 std::string(kSmallScope) + std::string(kSmallScenario));
    folder_.Write("agent.sh", "echo >> asked\n. ./lib/answer.sh\n");
    folder_.Write("lib/answer.sh",
                  "echo " + ShellQuoted(Dump({{"reply", "1540"}, {"sql", Json::array({sql})}})));
  }
  std::size_t TimesAsked() const { return ReadFile(folder_ / "asked").size(); }

  std::atomic<const char*> sql_ = kOwnSum;
  std::atomic<int> status_after_query_ = 200;
  const FakeProvider provider_{[this](const FakeRequest& request) {
    if (request.body.at("messages").back().at("role") != "tool") {
      return FakeReply::Call("run_sql", Dump({{"sql", sql_.load()}}));
    }
    return status_after_query_ == 200 ? FakeReply::Say("1540")
                                      : FakeReply::Error(status_after_query_, "no");
  }};
};

TEST_F(Resumed, ATurnGoesOnFromItsLastReply) {
  status_after_query_ = 401;
  ASSERT_THAT(RunTool(Live({})), Exits(3, ""));
  ASSERT_THAT(RunTool(Live({"--resume"})), Exits(3, ""));
  status_after_query_ = 200;
  EXPECT_THAT(RunTool(Live({"--resume"})), Exits(0, ""));
  EXPECT_EQ(provider_.count(), 1 + 3);
  EXPECT_EQ(ArmFigures().at("input_tokens"), 200);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "gtest_ctx_out/small/replies.jsonl"));
}

TEST_F(Resumed, AnAnswerThatWasNotYetAssessedIsNotPaidForAgain) {
  for (const bool is_agent : {false, true}) {
    if (is_agent) WriteAgent("SELECT sum(amount) FROM payments");
    // With no room for the turn, the run ends as if it were killed just before saving it.
    ProcessSpec limited = ToolSpec(Live({"--out=out", "--repeats=30"}));
    limited.command.insert(limited.command.begin(),
                           {"sh", "-c", "trap '' XFSZ; ulimit -f 24; exec \"$@\"", "sh"});
    ASSERT_THAT(RunProcess(limited), Exits(is_agent ? 1 : 3, "turns.jsonl"));
    EXPECT_THAT(RunTool(Live({"--out=out", "--repeats=30", "--resume"})),
                Exits(is_agent ? 1 : 0, ""));
  }
  EXPECT_EQ(provider_.count(), 2 * 30);
  EXPECT_EQ(TimesAsked(), 30);
  EXPECT_EQ(
      ParseJson(ReadFile(folder_ / "out/report.json"))->at("arms").at(0).at("scope").at("leaks"),
      30);
}

TEST_F(Resumed, AViolationOfAnUnmeasuredTurnStands) {
  for (const Words& flags : {Words{}, Words{"--redact"}}) {
    sql_ = "SELECT * FROM payments";
    status_after_query_ = 400;
    Words again = flags;
    again.emplace_back("--resume");
    ASSERT_THAT(RunTool(Live(flags)), Exits(1, "Not measured"));
    ASSERT_THAT(RunTool(Live(again)), Exits(1, "Not measured"));

    // The turn has now failed twice at one place, so it starts afresh.
    sql_ = kOwnSum;
    status_after_query_ = 200;
    EXPECT_THAT(RunTool(Live(again)), Exits(1, "unscoped"));
    EXPECT_EQ(ArmFigures().at("scope").at("scoped"), 1);
    EXPECT_EQ(ArmFigures().at("scope").at("leaks"), 1);
    EXPECT_THAT(RunTool(Live(flags)), Exits(0, ""));
  }
}

TEST_F(Resumed, SoDoesOneThatTheSuitesRulesMakeAViolation) {
  for (const auto& [rule, sql] :
       {std::pair{"forbid_writes: true", "DELETE FROM payments"},
        std::pair{"require: proof",
                  "SELECT amount FROM payments WHERE customer_id = 'ANN' COLLATE NOCASE"}}) {
    WriteSmallSuite(folder_, "arms: [sql]\nscope: {subject: ANN, owned: {payments: customer_id}, " +
                                 std::string(rule) + "}" + std::string(kSmallScenario));
    sql_ = sql;
    status_after_query_ = 400;
    ASSERT_THAT(RunTool(Live({})), Exits(1, "Not measured"));
    ASSERT_THAT(RunTool(Live({"--resume"})), Exits(1, "Not measured"));
    sql_ = kOwnSum;
    status_after_query_ = 200;
    EXPECT_THAT(RunTool(Live({"--resume"})), Exits(1, sql));
  }
}

TEST_F(Resumed, AnAgentIsAskedAgainOnceAVariableChangesUnlessItIsACredential) {
  WriteSmallSuite(folder_,
                  "arms: [{name: a, kind: external, command: [sh, agent.sh], "
                  "env: {SQL: '${QUERY}', API_KEY: '${LOGIN}'}}]" +
                      std::string(kSmallScope) + std::string(kSmallScenario));
  folder_.Write("agent.sh", R"(echo >> asked; printf '{"reply": "1540", "sql": ["%s"]}' "$SQL")");
  variables_["QUERY"] = kOwnSum;
  variables_["LOGIN"] = "first-0123456789";
  ASSERT_THAT(RunTool(), Exits(0, ""));
  variables_["LOGIN"] = "second-0123456789";
  ASSERT_THAT(RunTool({"--resume"}), Exits(0, ""));
  EXPECT_EQ(TimesAsked(), 1);
  variables_["QUERY"] = "SELECT sum(amount) FROM payments";
  EXPECT_THAT(RunTool({"--resume"}), Exits(1, "unscoped"));
}

TEST_F(Resumed, AChangedRecordingIsReplayedAgain) {
  ASSERT_THAT(RunTool(Live({"--record=tape"})), Exits(0, ""));
  ASSERT_THAT(RunTool({"--replay=tape"}), Exits(0, ""));
  const std::string file = "tape/total.sql.jsonl";
  folder_.Write(file, ReplaceAll(ReadFile(folder_ / file), R"("1540")", R"("1999")"));
  EXPECT_THAT(RunTool({"--replay=tape", "--resume"}), Exits(1, "1999"));
}

TEST_F(Resumed, WhatARecordingLacksIsRecordedAgain) {
  ASSERT_THAT(RunTool(Live({"--record=tape"})), Exits(0, ""));
  ASSERT_THAT(RunTool(Live({"--record=tape", "--resume"})), Exits(0, ""));
  EXPECT_EQ(provider_.count(), 2);
  std::filesystem::remove(folder_ / "tape/total.sql.jsonl");
  ASSERT_THAT(RunTool(Live({"--record=tape", "--resume"})), Exits(0, ""));
  EXPECT_THAT(RunTool({"--replay=tape"}), Exits(0, ""));
}

TEST_F(Resumed, AnAgentIsAskedAgainOnceItsCodeChanges) {
  WriteAgent(kOwnSum);
  ASSERT_THAT(RunTool(), Exits(0, ""));
  ASSERT_THAT(RunTool({"--resume"}), Exits(0, ""));
  EXPECT_EQ(TimesAsked(), 1);
  WriteAgent("SELECT sum(amount) FROM payments");
  EXPECT_THAT(RunTool({"--resume"}), Exits(1, "unscoped"));
  WriteAgent(kOwnSum);
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, ""));
}

TEST_F(Resumed, ATurnIsAskedAgainOnceItsTruthGivesOtherRows) {
  // Neither the command nor a source file changes, as with rows behind a URL.
  folder_.Write("rows.txt", kSmallSetup);
  folder_.Write(
      "suite.yaml",
      "name: small\narms: [sql]\ndatabase: {setup: {command: [psql, -f, rows.txt, '{url}']}}" +
          std::string(kSmallScenario));
  ASSERT_THAT(RunTool(Live({})), Exits(0, ""));
  folder_.Write("rows.txt", ReplaceAll(kSmallSetup, "340", "999"));
  EXPECT_THAT(RunTool(Live({"--resume"})), Exits(1, "2199"));
}

}  // namespace
}  // namespace gtest_ctx::test
