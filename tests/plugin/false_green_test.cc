#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using FalseGreen = ProgramFixture;

TEST_F(FalseGreen, ARightAnswerPassesWithItsFiguresInTheXml) {
  EXPECT_THAT(RunTool({"--gtest_output=xml:out.xml"}), Exits(0, "[       OK ] small.total/sql"));
  const std::string xml = ReadFile(folder_ / "out.xml");
  EXPECT_THAT(xml, HasSubstr(R"(<property name="correct" value="1"/>)"));
  EXPECT_THAT(xml, HasSubstr(R"(<property name="model_calls" value="1"/>)"));
  EXPECT_THAT(xml, Not(HasSubstr(R"(name="cost")")));
}

TEST_F(FalseGreen, AFailureSaysWhereWhatAndHowToRerun) {
  ScriptReply("You paid 12.");
  const ProcessResult run = RunTool();
  EXPECT_THAT(run, Exits(1, "suite.yaml:9: Failure"));
  EXPECT_THAT(run.output, HasSubstr("reply: You paid 12."));
  EXPECT_THAT(run.output,
              HasSubstr("run suite.yaml --out=gtest_ctx_out/rerun --gtest_filter=small.total/sql"));
}

TEST_F(FalseGreen, AFilterMustSelectSomething) {
  EXPECT_THAT(RunTool({"--gtest_filter=nothing"}), Exits(2, "selects no test"));
  EXPECT_THAT(RunTool({"--arms=slq"}), Exits(2, "did you mean 'sql'"));
  EXPECT_THAT(RunProgram("with_stock_main", {"--gtest_filter=nothing"}), Exits(2, "selects no"));
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Code*", "--ctx_arms=sql"}),
              Exits(2, "none of the selected tests"));
}

TEST_F(FalseGreen, AnEmptyShardIsFineAndSavesARun) {
  variables_["GTEST_TOTAL_SHARDS"] = "2";
  variables_["GTEST_SHARD_INDEX"] = "1";
  EXPECT_THAT(RunTool(), Exits(0, ""));
  EXPECT_TRUE(std::filesystem::exists(folder_ / "gtest_ctx_out/small-shard-1/run.json"));
}

TEST_F(FalseGreen, IterationsThatWouldReplaceEachOtherAreRefused) {
  EXPECT_THAT(RunTool({"--gtest_repeat=2"}), Exits(2, "set 'repeats'"));
}

TEST_F(FalseGreen, MinCorrectIsAShareOfTheRepeats) {
  WriteSuite("repeats: 3\nmin_correct: 2");
  for (const auto& [repeats, needed] : {std::pair{1, 1}, {3, 2}, {7, 5}}) {
    ASSERT_THAT(RunTool({"--repeats", std::to_string(repeats)}), Exits(0, ""));
    EXPECT_EQ(ParseJson(Saved("run.json"))->at("min_correct"), needed);
  }
}

TEST_F(FalseGreen, AnUnknownFlagRunsNothingAndFails) {
  EXPECT_THAT(RunTool({"--gtest_ctx_model=x"}), Exits(2, ""));
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_ctx_model=x"}), Exits(2, ""));
  EXPECT_THAT(RunProgram("with_our_main", {"--ctx_modle=x"}), Exits(2, "'--ctx_model'"));
}

TEST_F(FalseGreen, ABadSuiteOrTruthIsBadInput) {
  WriteSuite("  - {id: broken, ask: Why?, truth: SELECT nothing FROM nowhere}");
  EXPECT_THAT(RunTool(), Exits(2, "suite.yaml:12"));
  WriteSuite("budgte: {}");
  EXPECT_THAT(RunProgram("with_stock_main", {}), Exits(2, "did you mean 'budget'"));
}

TEST_F(FalseGreen, AnOutageIsNeitherPassedNorSkippedNorScored) {
  Script("{outage: the provider is down}");
  const ProcessResult run = RunTool({"--baseline=b.json", "--update-baseline"});
  EXPECT_THAT(run, Exits(3, "Not measured: scripted outage: the provider is down"));
  EXPECT_THAT(run.output, Not(HasSubstr("SKIPPED")));
  EXPECT_EQ(ArmFigures().at("accuracy").at("scored"), 0);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "b.json"));
}

TEST_F(FalseGreen, ACaseWithNothingToCheckDoesNotPass) {
  WriteSmallSuite(folder_, "arms: [sql]\nmodel: script:script.yaml\nscenarios: [{id: a, ask: Hi}]");
  EXPECT_THAT(RunTool(), Exits(3, "[  PASSED  ] 0 tests"));
  EXPECT_THAT(Saved("cases.jsonl"), HasSubstr("skipped"));
}

TEST_F(FalseGreen, AnArmThatIsNotGatedOnlyReports) {
  WriteSmallSuite(folder_, "arms: [{name: sql, gate: false}]\nmodel: script:script.yaml" +
                               std::string(kSmallScenario));
  ScriptReply("12");
  EXPECT_THAT(RunTool(), Exits(0, "gate: false"));
}

TEST_F(FalseGreen, ScenariosAndArmsFromCodeRunUnderEitherMain) {
  Script("{call: count}, {say: 'There are 3.'}");
  for (const char* program : {"with_our_main", "with_stock_main"}) {
    EXPECT_THAT(RunProgram(program, {"--gtest_filter=Code/User.Expects/*:Code/User.Asserts/*"}),
                Exits(0, "[  PASSED  ] 2 tests"));
    EXPECT_EQ(std::ranges::count(Saved("turns.jsonl"), '\n'), 1) << "The two share one turn.";
    EXPECT_THAT(RunProgram(program, {"--gtest_filter=Code/User.Throws/*"}), Exits(1, "exception"));
  }
}

TEST_F(FalseGreen, NothingDeclaredInCodeIsDroppedOrReplaced) {
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=First/*"}),
              Exits(0, "PASSED  ] 1 test"));
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Second/*"}), Exits(1, "missing 7"));
  variables_["REUSE_AN_ID"] = "1";
  EXPECT_THAT(RunProgram("with_our_main", {}), Exits(2, "already a scenario 'first'"));
  variables_.erase("REUSE_AN_ID");
  variables_["REUSE_AN_ARM"] = "1";
  EXPECT_THAT(RunProgram("with_our_main", {}), Exits(2, "also has an arm 'counter'"));
}

TEST_F(FalseGreen, AFailureInAFixturesDestructorReachesTheReport) {
  variables_["LEAVE_A_MESS"] = "1";
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=First/*"}), Exits(1, "Cases: 1 failed"));
}

TEST_F(FalseGreen, ATestThatGaveNoOutcomeDoesNotPassInALaterReport) {
  const auto report_after = [&](const std::string& test, int exit_code) {
    EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Yaml/User.Expects/total*:" + test}),
                Exits(exit_code, ""));
    return RunProcess(
        Spec({BuildPath("bin/gtest-ctx"), "report", "gtest_ctx_out/small"}, {"--out=again"}));
  };
  EXPECT_THAT(report_after("Yaml/User.Asserts/total*", 0), Exits(0, ""));
  EXPECT_THAT(report_after("Yaml/User.Dies/total*", 9), Exits(3, "1 case went unchecked"));
  EXPECT_THAT(report_after("Broken/Unready.Answers/total*", 1), Exits(1, ""));
}

TEST_F(FalseGreen, AKnownFailureCannotSpreadToAnotherQuestion) {
  WriteSuite("  - {id: talk, conversation: [ask: One?, ask: Two?]}");
  const auto run = [&](const std::string& test, const std::string& listing_in,
                       const std::string& flag) {
    folder_.Write("script.yaml", "turns: [{steps: [say: A]}, {question: [" + listing_in +
                                     "], steps: [call: list_tables, say: A]}]");
    return RunProgram("with_our_main", {"--gtest_filter=Yaml/User." + test + "/talk*",
                                        "--ctx_baseline=b.json", flag});
  };
  for (const char* test : {"NeverLists", "NoTurnLists", "NoTurnListsInALoop"}) {
    SCOPED_TRACE(test);
    ASSERT_THAT(run(test, "1", "--ctx_update_baseline"), Exits(0, ""));
    EXPECT_THAT(run(test, "1", "--ctx_jobs=1"), Exits(0, "Known failure"));
    EXPECT_THAT(run(test, "1, 2", "--ctx_jobs=1"), Exits(1, "fails in 2 turns, against 1"));
  }
  ASSERT_THAT(run("TheFirstTurnDoesNotList", "1, 2", "--ctx_update_baseline"), Exits(0, ""));
  EXPECT_THAT(ReadFile(folder_ / "b.json"), HasSubstr(R"("by_question": [1]})"));
}

}  // namespace
}  // namespace gtest_ctx::test
