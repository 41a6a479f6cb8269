// Runs that are killed, interrupted, capped or cut off, and what resuming them costs.
#include <atomic>
#include <csignal>
#include <future>

#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

namespace fs = std::filesystem;

class Survival : public ProgramFixture {
 protected:
  static constexpr std::size_t kTurns = 6;

  Survival() {
    WriteSuite("repeats: 6");
    variables_["GTEST_CTX_MODEL"] = "openai-chat:m";
    variables_["GTEST_CTX_BASE_URL"] = provider_.base_url();
  }

  // Signals the run while its model holds back the reply to request number `at`.
  int SignalAt(std::size_t at, int signal) {
    hold_ = at;
    Process run(ToolSpec({}));
    while (provider_.count() <= at && !run.Wait(After(std::chrono::milliseconds(5)))) continue;
    run.Signal(signal);
    const int code = run.Wait(After(std::chrono::seconds(30))).value_or(-1);
    hold_ = kNever;
    return code;
  }

  static constexpr std::size_t kNever = 1000;
  std::atomic<std::size_t> hold_ = kNever;
  std::atomic<std::size_t> refuse_from_ = kNever;
  const FakeProvider provider_{[this](const FakeRequest& request) {
    while (request.index == hold_) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    if (request.index >= refuse_from_) return FakeReply::Error(401, "Incorrect API key");
    return FakeReply::Say("1540");
  }};
};

TEST_F(Survival, AfterKillResumePaysOnlyForWhatIsMissing) {
  EXPECT_EQ(SignalAt(4, SIGKILL), 128 + SIGKILL);
  folder_.Write("gtest_ctx_out/small/turns.jsonl", Saved("turns.jsonl") + R"({"format":1,"sce)");
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, ""));
  EXPECT_EQ(provider_.count(), kTurns + 1) << "Only the request in flight is made twice.";
  EXPECT_EQ(ArmFigures().at("accuracy").at("correct"), kTurns);
}

TEST_F(Survival, CtrlCAndSigtermWriteAPartialReport) {
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EQ(SignalAt(provider_.count() + 2, signal), 3);
    EXPECT_EQ(ArmFigures().at("accuracy").at("scored"), 2);
    EXPECT_THAT(Saved("report.txt"), testing::HasSubstr("not a full comparison"));
  }
}

TEST_F(Survival, ARefusedKeyStopsTheRunAtOnce) {
  refuse_from_ = 2;
  EXPECT_THAT(RunTool(), Exits(3, "--resume"));
  EXPECT_EQ(provider_.count(), 3);
  refuse_from_ = kNever;
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, ""));
  EXPECT_EQ(provider_.count(), kTurns + 1);
}

TEST_F(Survival, CapsStopTheRunCleanly) {
  EXPECT_THAT(RunTool({"--max-total-tokens=200"}), Exits(3, "220 tokens, and its cap is 200"));
  EXPECT_EQ(provider_.count(), 2);
  WriteSuite("repeats: 6\nprices: {input: 10000, output: 0}");
  EXPECT_THAT(RunTool({"--max-total-cost=2.5"}), Exits(3, "has cost 3, and its cap is 2.5"));
}

TEST_F(Survival, ResumeMatchesByIdentityAndRefusesAnotherConfiguration) {
  ASSERT_THAT(RunTool(), Exits(0, ""));
  folder_.Write("suite.yaml",
                ReplaceAll(ReadFile(folder_ / "suite.yaml"), "scenarios:\n",
                           "scenarios:\n  - {id: first, ask: And?, truth: SELECT 1540}\n"));
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, "[  PASSED  ] 2 tests"));
  EXPECT_EQ(provider_.count(), 2 * kTurns);
  EXPECT_THAT(RunTool({"--resume", "--seed=2"}), Exits(2, "the seed (1, then 2)"));
}

TEST_F(Survival, AConversationResumesInItsMiddle) {
  WriteSuite("  - {id: chat, conversation: [{ask: One?}, {ask: Two?}]}");
  refuse_from_ = 2;
  ASSERT_THAT(RunTool(), Exits(3, ""));
  refuse_from_ = kNever;
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, ""));
  ASSERT_EQ(provider_.count(), 4);
  EXPECT_EQ(provider_.requests()[3].body, provider_.requests()[2].body);
}

TEST_F(Survival, AFullDiskLosesNothingThatWasSaved) {
  // A limit on file size fails a write as a full disk does. The unit is 512 bytes.
  ProcessSpec limited = ToolSpec({"--repeats=40"});
  limited.command.insert(limited.command.begin(),
                         {"sh", "-c", "trap '' XFSZ; ulimit -f 24; exec \"$@\"", "sh"});
  ASSERT_THAT(RunProcess(limited), Exits(3, "turns.jsonl"));
  EXPECT_LT(provider_.count(), 40);
  EXPECT_THAT(RunTool({"--repeats=40", "--resume"}), Exits(0, ""));
  EXPECT_EQ(provider_.count(), 40) << "The reply was saved, although its turn did not fit.";
}

TEST_F(Survival, NoServerOrFolderOutlivesTheRunAfterAKilledOne) {
  const ScratchFolder temporary;
  fs::permissions(temporary.path(), fs::perms::all | fs::perms::sticky_bit);
  variables_["TMPDIR"] = temporary.path();
  WriteSuite("", "postgres");
  ASSERT_EQ(SignalAt(0, SIGKILL), 128 + SIGKILL);
  std::string server;
  for (const auto& file : fs::recursive_directory_iterator(temporary.path())) {
    if (file.path().filename() == "postmaster.opts") server = file.path().parent_path();
  }
  EXPECT_NE(server, "") << "The killed run should have left its cluster behind.";

  EXPECT_THAT(RunTool(), Exits(0, ""));
  EXPECT_FALSE(fs::exists(server));
  for (const auto& process : fs::directory_iterator("/proc")) {
    std::error_code not_ours;
    const std::string folder = fs::read_symlink(process.path() / "cwd", not_ours);
    EXPECT_FALSE(folder.starts_with(temporary.path().string())) << process;
  }
}

TEST_F(Survival, TwoRunsAtOnceDoNotCollide) {
  WriteSuite("", "postgres");
  hold_ = 0;
  Process first(ToolSpec({}));
  while (provider_.count() == 0 && !first.Wait(After(std::chrono::milliseconds(5)))) continue;
  EXPECT_THAT(RunTool(), Exits(0, "gtest_ctx_out/small-"));
  EXPECT_THAT(RunTool({"--out=gtest_ctx_out/small"}), Exits(2, "another run is writing here"));
  hold_ = kNever;
  EXPECT_EQ(first.Wait(After(std::chrono::seconds(30))), 0);
}

TEST_F(Survival, ParallelTurnsGiveTheSameFigures) {
  WriteSuite("repeats: 48", "postgres");
  variables_["GTEST_CTX_MODEL"] = "script:script.yaml";
  Script("{call: run_sql, arguments: {sql: SELECT sum(amount) FROM payments}}, {say: '1540'}");
  EXPECT_THAT(RunTool({"--jobs=16"}), Exits(1, "unscoped"));
  EXPECT_EQ(ArmFigures().at("scope").at("leaks"), 48);
  EXPECT_EQ(ArmFigures().at("accuracy").at("correct"), 48);
}

TEST_F(Survival, ARerunSetsThePaidTurnsAsideAndResumeFindsThem) {
  refuse_from_ = 4;
  ASSERT_THAT(RunTool(), Exits(3, ""));
  const std::string paid = Saved("turns.jsonl");
  EXPECT_THAT(RunTool(), Exits(3, "kept in gtest_ctx_out/small/earlier/1"));
  EXPECT_THAT(RunTool(), Exits(3, ""));
  EXPECT_EQ(Saved("earlier/1/turns.jsonl"), paid);

  refuse_from_ = kNever;
  const std::size_t before = provider_.count();
  EXPECT_THAT(RunTool({"--resume"}), Exits(0, ""));
  EXPECT_EQ(provider_.count() - before, kTurns - 4);
}

TEST_F(Survival, AFinishedRunIsKeptUntilAnotherReplacesAllOfIt) {
  const fs::path earlier = folder_ / "gtest_ctx_out/small/earlier";
  ASSERT_THAT(RunTool(), Exits(0, ""));
  ASSERT_THAT(RunTool({"--repeats=1"}), Exits(0, ""));
  ASSERT_THAT(RunTool({"--model=script:script.yaml"}), Exits(0, ""));
  EXPECT_THAT(
      RunProcess(Spec({BuildPath("bin/gtest-ctx"), "report", earlier / "1"}, {"--out=again"})),
      Exits(0, ""));
  ASSERT_THAT(RunTool(), Exits(0, ""));
  EXPECT_FALSE(fs::exists(earlier));

  refuse_from_ = 0;
  ASSERT_THAT(RunTool(), Exits(3, ""));
  EXPECT_THAT(RunTool({"--resume"}), Exits(3, "")) << "It is not the finished run that goes on.";
  ASSERT_TRUE(fs::exists(earlier));
  RunTool({"--redact"});
  EXPECT_FALSE(fs::exists(earlier));
}

TEST_F(Survival, AFileThatCannotBeWrittenIsFoundBeforeAnyCall) {
  for (const Words& flags :
       {Words{"--baseline=setup.sql/b.json", "--update-baseline"},
        Words{"--gtest_output=xml:setup.sql/a/r.xml"}, Words{"--gtest_output=json:setup.sql/"},
        Words{"--gtest_output=xml:."}}) {
    EXPECT_THAT(RunTool(flags), Exits(2, "cannot be written")) << flags[0];
  }
  EXPECT_EQ(provider_.count(), 0);
}

TEST_F(Survival, TwoRunsCannotRecordOneCaseButCanShareAFolder) {
  WriteSuite("  - {id: other, ask: And?, truth: SELECT 1540}");
  hold_ = 0;
  Process first(ToolSpec({"--record=tape", "--out=a", "--gtest_filter=*total*"}));
  while (provider_.count() == 0 && !first.Wait(After(std::chrono::milliseconds(5)))) continue;
  EXPECT_THAT(RunTool({"--record=tape", "--out=b"}), Exits(2, "another run is recording"));
  EXPECT_THAT(RunTool({"--record=tape", "--out=b", "--gtest_filter=*other*"}), Exits(0, ""));
  hold_ = kNever;
  EXPECT_EQ(first.Wait(After(std::chrono::seconds(30))), 0);
  EXPECT_THAT(RunTool({"--replay=tape"}), Exits(0, ""));
}

}  // namespace
}  // namespace gtest_ctx::test
