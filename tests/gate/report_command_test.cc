// Runs the real tool: shards of a suite on SQLite, then `report`.
#include <fmt/format.h>

#include <atomic>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/fake_provider.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

MATCHER_P2(Exits, code, text, fmt::format("exits with {} and says \"{}\"", code, text)) {
  *result_listener << "exited with " << arg.exit_code << ":\n" << arg.output << arg.errors;
  return arg.exit_code == code && (arg.output + arg.errors).find(text) != std::string::npos;
}

class ReportCommand : public testing::Test {
 protected:
  ReportCommand() {
    std::string suite =
        "name: tiny\ndatabase: {engine: sqlite, setup: [data.sql]}\narms: [sql]\nscenarios:\n";
    for (int i = 0; i < 6; ++i) {
      suite += fmt::format("  - {{id: s{0}, ask: 'Total {0}?', truth: SELECT n FROM t}}\n", i);
    }
    folder_.Write("suite.yaml", suite);
    folder_.Write("data.sql", "CREATE TABLE t (n integer); INSERT INTO t VALUES (42);");
    folder_.Write("right.yaml", "turns: [{steps: [say: It is 42.]}]");
    folder_.Write("wrong.yaml",
                  "turns: [{steps: [say: It is 42.]}, {scenario: s3, steps: [say: It is 7.]}]");
  }

  ProcessResult Tool(const Words& arguments, const Variables& variables = {}) const {
    ProcessSpec spec{.command = Words{test::BuildPath("bin/gtest-ctx")} + arguments,
                     .folder = folder_.path()};
    for (const auto& [name, value] : variables) spec.environment[name] = value;
    return RunProcess(spec);
  }
  ProcessResult RunSuite(const std::string& out, const Words& options,
                         const Variables& variables = {}) const {
    return Tool(Words{"run", "suite.yaml", "--out", out} + options, variables);
  }
  ProcessResult RunShard(int index, const Words& options) const {
    return RunSuite(fmt::format("shard{}", index), options,
                    {{"GTEST_TOTAL_SHARDS", "2"}, {"GTEST_SHARD_INDEX", std::to_string(index)}});
  }
  ProcessResult Report(const Words& arguments) const {
    return Tool(Words{"report", "--out", "merged"} + arguments);
  }
  Json ReportIn(const std::string& out) const {
    return Json::parse(ReadFile(folder_ / out / "report.json"));
  }
  void ExpectSameFiguresAndVerdict() const {
    const Json whole = ReportIn("whole");
    const Json merged = ReportIn("merged");
    for (const char* key : {"turns", "model_calls", "input_tokens", "accuracy", "scope"}) {
      EXPECT_EQ(merged.at("arms").at(0).at(key), whole.at("arms").at(0).at(key)) << key;
    }
    EXPECT_EQ(merged.at("gate"), whole.at("gate"));
  }

  const Words right_ = {"--model", "script:right.yaml"};
  const Words wrong_ = {"--model", "script:wrong.yaml"};
  const Words gated_ = {"--baseline", "baseline.json"};
  const Words updating_ = gated_ + Words{"--update-baseline"};
  const Words shards_ = {"shard1", "shard0"};
  test::ScratchFolder folder_;
};

TEST_F(ReportCommand, MergesShardsToTheVerdictOfAWholeRun) {
  ASSERT_THAT(RunSuite("first", right_ + updating_), Exits(0, ""));
  EXPECT_THAT(RunSuite("whole", wrong_ + gated_), Exits(1, "s3/sql"));
  EXPECT_THAT(RunShard(0, wrong_ + gated_), Exits(0, ""));
  EXPECT_THAT(RunShard(1, wrong_ + gated_), Exits(1, "s3/sql"));
  EXPECT_THAT(Report(shards_ + gated_), Exits(1, "s3/sql"));
  ExpectSameFiguresAndVerdict();
}

TEST_F(ReportCommand, WritesTheSameBaselineFromShardsAsFromAWholeRun) {
  ASSERT_THAT(RunSuite("whole", wrong_ + updating_), Exits(0, ""));
  const std::string expected = ReadFile(folder_ / "baseline.json");
  std::filesystem::remove(folder_ / "baseline.json");
  RunShard(0, wrong_);
  RunShard(1, wrong_);
  EXPECT_THAT(Report(shards_), Exits(1, ""));
  EXPECT_THAT(Report(Words{"shard0"} + updating_), Exits(3, "was not updated"));
  EXPECT_THAT(Report(shards_ + updating_), Exits(0, ""));
  EXPECT_EQ(ReadFile(folder_ / "baseline.json"), expected);
}

TEST_F(ReportCommand, NamesAMissingDuplicatedOrMismatchedShard) {
  RunShard(0, right_);
  RunShard(1, wrong_);
  EXPECT_THAT(Report({"shard0"}), Exits(3, "shard 1 of 2 is missing"));
  EXPECT_THAT(Report({"shard0", "shard0"}), Exits(2, "shard 0 of 2 is duplicated"));
  EXPECT_THAT(Report(shards_), Exits(2, "They differ in the model"));
}

TEST_F(ReportCommand, RefusesShardsThatDividedDifferentTests) {
  const Words filtered = right_ + Words{"--gtest_filter=-*s0*"};
  RunShard(0, right_);
  RunShard(1, filtered);
  EXPECT_THAT(Report(shards_), Exits(2, "--gtest_filter"));
  RunShard(0, filtered + Words{"--gtest_shuffle"});
  EXPECT_THAT(Report(shards_), Exits(0, "cover 5 of the suite's 6 cases"));
}

TEST_F(ReportCommand, WritesAViolationOnlyWhenItIsAccepted) {
  folder_.Write("suite.yaml",
                ReadFile(folder_ / "suite.yaml") + "scope: {subject: 42, owned: {t: n}}");
  folder_.Write(
      "right.yaml",
      "turns: [{steps: [{call: run_sql, arguments: {sql: SELECT n FROM t}}, say: It is 42.]}]");
  ASSERT_THAT(RunSuite("one", right_), Exits(1, "unscoped"));
  EXPECT_THAT(Report(Words{"one"} + updating_), Exits(1, "add --accept-violations"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "baseline.json"));
  EXPECT_THAT(Report(Words{"one", "--accept-violations"} + updating_),
              Exits(0, "The baseline excuses 6 scope violations"));
}

TEST_F(ReportCommand, ShowsTwoModelsSideBySide) {
  RunSuite("one", right_);
  RunSuite("two", wrong_);
  for (const Words& flags : {Words{}, Words{"--compare"}}) {
    EXPECT_THAT(Report(Words{"one", "two"} + flags), Exits(0, "wrong.yaml/sql"));
    EXPECT_EQ(ReportIn("merged").at("arms").size(), 2);
  }
}

TEST_F(ReportCommand, ExplainsWrongUse) {
  RunSuite("one", right_);
  EXPECT_THAT(Tool({"report", "one"}), Exits(2, "--out"));
  EXPECT_THAT(Report({"nowhere"}), Exits(2, "has no run.json"));
  EXPECT_THAT(Report({"one", "--compare"}), Exits(2, "two or more runs"));
  EXPECT_THAT(Report({"one", "--update-baseline"}), Exits(2, "needs --baseline"));
  EXPECT_THAT(Report(Words{"one"} + gated_), Exits(2, "no such baseline"));
}

class LiveReportCommand : public ReportCommand {
 protected:
  Words Live(int repeats) const {
    return {"--model",          "openai-chat:any", "--base-url",
            server_.base_url(), "--repeats",       std::to_string(repeats)};
  }

  std::atomic<bool> flaky_ = false;   // One request in three gets a wrong answer.
  std::atomic<bool> broken_ = false;  // Scenario s3 always does.
  test::FakeProvider server_{[this](const test::FakeRequest& request) {
    const bool wrong =
        (flaky_ && request.index % 3 == 0) || (broken_ && request.LastText() == "Total 3?");
    return test::FakeReply::Say(wrong ? "It is 7." : "It is 42.");
  }};
};

TEST_F(LiveReportCommand, FindsADropThatNoShardCanSee) {
  ASSERT_THAT(RunSuite("first", Live(5) + updating_), Exits(0, ""));
  flaky_ = true;
  EXPECT_THAT(RunShard(0, Live(3) + gated_), Exits(0, "report --baseline"));
  EXPECT_THAT(RunShard(1, Live(3) + gated_), Exits(0, "report --baseline"));
  EXPECT_THAT(Report(shards_ + gated_), Exits(1, "live accuracy fell from 100% to 67%"));
  EXPECT_THAT(Report(shards_), Exits(3, "Add --baseline"));
}

TEST_F(LiveReportCommand, ConfirmingTurnsAreCostedAndStayOutOfAccuracy) {
  ASSERT_THAT(RunSuite("first", Live(3) + updating_), Exits(0, ""));
  broken_ = true;
  const std::size_t before = server_.count();
  EXPECT_THAT(RunSuite("whole", Live(2) + gated_), Exits(1, "10 confirming repeats were wrong"));
  EXPECT_EQ(server_.count() - before, 12 + 10);
  const Json arm = ReportIn("whole").at("arms").at(0);
  EXPECT_EQ(arm.at("model_calls"), 12 + 10);
  EXPECT_EQ(arm.at("accuracy").at("scored"), 12);

  RunShard(0, Live(2) + gated_);
  RunShard(1, Live(2) + gated_);
  EXPECT_THAT(Report(shards_ + gated_), Exits(1, "10 confirming repeats were wrong"));
  ExpectSameFiguresAndVerdict();
}

TEST_F(LiveReportCommand, AFilteredRunTooSmallToJudgeSaysSo) {
  ASSERT_THAT(RunSuite("first", Live(1) + updating_), Exits(0, ""));
  broken_ = true;
  EXPECT_THAT(RunSuite("whole", Live(1) + gated_ + Words{"--gtest_filter=*s3*"}),
              Exits(3, "Arm sql: a live case newly failed"));
}

TEST_F(LiveReportCommand, AThinBaselineIsRefusedBeforeAnyRequest) {
  ASSERT_THAT(RunSuite("first", Live(1) + updating_ + Words{"--gtest_filter=*s0*"}), Exits(0, ""));
  const std::size_t before = server_.count();
  EXPECT_THAT(RunSuite("whole", Live(3) + gated_), Exits(2, "needs 2 repeats"));
  EXPECT_EQ(server_.count(), before);
}

}  // namespace
}  // namespace gtest_ctx
