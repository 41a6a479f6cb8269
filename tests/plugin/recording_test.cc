#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

class Recorded : public ProgramFixture {
 protected:
  void SetUp() override {
    Write("");
    ASSERT_THAT(Record(), Exits(0, ""));
    ASSERT_EQ(provider_.count(), 2);
  }

  void Write(const std::string& extra) {
    WriteSmallSuite(
        folder_, "arms: [governed, sql]\nreplay: recording" + std::string(kSmallScenario) + extra);
  }
  ProcessResult Record(const std::string& flag = "--jobs=1") {
    return RunTool(
        {"--record=recording", "--model=openai-chat:m", "--base-url", provider_.base_url(), flag});
  }

  const FakeProvider provider_{std::vector{FakeReply::Say("1540")}};
};

TEST_F(Recorded, IsReplayedUnlessAModelIsNamed) {
  EXPECT_THAT(RunTool(), Exits(0, "Replay of"));
  EXPECT_EQ(provider_.count(), 2);
  variables_["GTEST_CTX_MODEL"] = "openai-chat:m";
  EXPECT_THAT(RunTool({"--base-url", provider_.base_url()}), Exits(0, ""));
  EXPECT_EQ(provider_.count(), 4);
  EXPECT_THAT(RunTool({"--replay=recording"}), Exits(0, "Replay of"));
  EXPECT_EQ(provider_.count(), 4);
}

TEST_F(Recorded, ANewScenarioAddsTwoCasesAndOnlyTheyArePaidFor) {
  Write("  - {id: again, ask: And now?, truth: SELECT 1540}");
  const ProcessResult stale = RunTool();
  EXPECT_THAT(stale, Exits(3, "stale in 2 cases:\n  again/governed"));
  EXPECT_THAT(stale, Exits(3, "run suite.yaml --model=openai-chat:m --record=recording"));
  EXPECT_THAT(Record(), Exits(0, "[  PASSED  ] 4 tests"));
  EXPECT_EQ(provider_.count(), 4);
  EXPECT_THAT(RunTool(), Exits(0, "[  PASSED  ] 4 tests"));
}

TEST_F(Recorded, IsNotReplacedByTheSuitesOtherModelUnasked) {
  Write("model: script:script.yaml");
  EXPECT_THAT(RunTool({"--record=recording"}), Exits(2, "was recorded with openai-chat:m"));
  EXPECT_THAT(RunTool({"--record=other", "--base-url", provider_.base_url()}),
              Exits(2, "has no URL"));
  EXPECT_THAT(RunTool(), Exits(0, "Replay of openai-chat:m"));
}

TEST_F(Recorded, WhenStaleQuotesNoRowInARedactedReport) {
  const FakeProvider reader(
      std::vector{FakeReply::Call("run_sql", R"({"sql": "SELECT min(payee) FROM payments"})"),
                  FakeReply::Say("1540")});
  ASSERT_THAT(RunTool({"--record=rows", "--arms=sql", "--model=openai-chat:m", "--base-url",
                       reader.base_url()}),
              Exits(0, ""));
  folder_.Write("setup.sql", ReplaceAll(kSmallSetup, "Corner", "Artisan"));
  EXPECT_THAT(RunTool({"--replay=rows", "--arms=sql"}), Exits(3, "Artisan"));
  EXPECT_THAT(RunTool({"--replay=rows", "--arms=sql", "--redact"}), Exits(3, "is stale"));
  for (const char* file : {"report.txt", "report.md", "report.html", "report.json"})
    EXPECT_THAT(Saved(file), testing::Not(testing::HasSubstr("Artisan"))) << file;
}

TEST_F(Recorded, SavesNoSecretInTheCommandThatRerunsIt) {
  const std::string token = "t0k3n9f8e7d6c5b4a3210zq";
  variables_["MY_TOKEN"] = token;
  RunTool({"--model=openai-chat:m", "--base-url", provider_.base_url() + "/" + token});
  EXPECT_THAT(Saved("run.json"), testing::HasSubstr("--base-url="));
  for (const char* file : {"run.json", "report.md"})
    EXPECT_THAT(Saved(file), testing::Not(testing::HasSubstr(token))) << file;
}

TEST_F(Recorded, APromptEditIsNamedAsTheCause) {
  Write("brief: Be kind.");
  EXPECT_THAT(RunTool(), Exits(3, "the prompt changed"));
}

TEST_F(Recorded, OnlyWhatLeftTheSuiteIsPruned) {
  const auto files = [&] {
    return std::distance(std::filesystem::directory_iterator(folder_ / "recording"), {});
  };
  Write("  - {id: again, ask: And now?, truth: SELECT 1540}");
  ASSERT_THAT(Record("--arms=sql"), Exits(0, ""));
  EXPECT_EQ(files(), 1 + 3);
  Write("");
  ASSERT_THAT(Record("--gtest_filter=*/sql"), Exits(0, ""));
  EXPECT_EQ(files(), 1 + 2);
}

TEST_F(Recorded, CasesFromCodeOrAnotherSuiteAreNotPruned) {
  RunProgram("with_our_main",
             {"--gtest_filter=Code/User.Expects/*", "--ctx_record=recording",
              "--ctx_model=openai-chat:m", "--ctx_base_url=" + provider_.base_url()});
  ASSERT_THAT(Record(), Exits(0, ""));
  folder_.Write("suite.yaml",
                ReplaceAll(ReplaceAll(ReadFile(folder_ / "suite.yaml"), "small", "other"),
                           "id: total", "id: sum"));
  ASSERT_THAT(Record(), Exits(0, ""));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_ / "recording"), {}),
            1 + 2 + 1 + 2);
}

}  // namespace
}  // namespace gtest_ctx::test
