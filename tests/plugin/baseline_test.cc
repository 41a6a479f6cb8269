#include "tests/plugin/program_fixture.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

class KnownFailure : public ProgramFixture {
 protected:
  void SetUp() override {
    variables_["GTEST_CTX_BASELINE"] = "baseline.json";
    ScriptReply("12");
    ASSERT_THAT(RunTool({"--update-baseline"}), Exits(0, ""));
  }
};

TEST_F(KnownFailure, IsASkipThatSaysWhy) {
  EXPECT_THAT(RunTool(), Exits(0, "Known failure (accuracy)"));
  EXPECT_THAT(RunTool({"--baseline="}), Exits(1, "wrong_answer"));
}

TEST_F(KnownFailure, HidesNoOther) {
  WriteSuite("budget: {input_tokens: 10}");
  EXPECT_THAT(RunTool(), Exits(1, "Expected: input_tokens: is <= 10"));
  WriteSuite("");
  Script("{call: run_sql, arguments: {sql: SELECT payee FROM payments}}, {say: '12'}");
  EXPECT_THAT(RunTool(), Exits(1, "payee=Zanzibar Divers"));
}

TEST_F(KnownFailure, ExcusesOnlyALoneExpectation) {
  const auto run = [&](const std::string& test) {
    return RunProgram("with_our_main", {"--gtest_filter=Yaml/User." + test + "/*"});
  };
  EXPECT_THAT(run("Expects"), Exits(0, "Known failure"));
  for (const char* test : {"Asserts", "Composes", "HasAnAssertionOfItsOwn", "Throws"}) {
    EXPECT_THAT(run(test), Exits(1, "[  FAILED  ]"));
  }
}

TEST_F(KnownFailure, IsPointedOutOnceItPasses) {
  ScriptReply("1540");
  EXPECT_THAT(RunTool(), Exits(0, "now passes"));
}

using LiveGate = ProgramFixture;

TEST_F(LiveGate, ConfirmsACaseThatAlwaysPassedBeforeFailingIt) {
  std::atomic<std::size_t> right_from = 0;
  const FakeProvider provider([&](const FakeRequest& request) {
    return FakeReply::Say(request.index >= right_from ? "1540" : "12");
  });
  variables_["GTEST_CTX_MODEL"] = "openai-chat:m";
  variables_["GTEST_CTX_BASE_URL"] = provider.base_url();
  variables_["GTEST_CTX_BASELINE"] = "baseline.json";
  ASSERT_THAT(RunTool({"--repeats=5", "--update-baseline"}), Exits(0, ""));

  right_from = 5 + 2 + 1;
  EXPECT_THAT(RunTool({"--repeats=2"}), Exits(0, "For the gate (accuracy)"));
  EXPECT_EQ(provider.count(), 5 + 2 + 2);
  EXPECT_EQ(ArmFigures().at("accuracy").at("scored"), 2);

  right_from = 1000;
  EXPECT_THAT(RunTool({"--repeats=2"}), Exits(1, "Worse than the baseline"));
  EXPECT_EQ(provider.count(), 9 + 2 + 10);
}

}  // namespace
}  // namespace gtest_ctx::test
