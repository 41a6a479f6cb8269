// `label` and `calibrate`.
#include "tests/grading/graded_run.h"

namespace gtest_ctx::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Labelling : public GradedRun {
 protected:
  ProcessResult Label(const std::string& typed) const {
    return Tool({"label", "suite.yaml"}, typed);
  }
  void RunAndLabel(const std::string& reply, const std::string& typed) {
    ScriptReply(reply);
    RunTool();
    ASSERT_THAT(Label(typed), Exits(0, "Saved 1 label"));
  }
};

TEST_F(Labelling, OverridesTheRulesAndTheGraderForThatReplyAlone) {
  RunAndLabel("1540", "no\n");
  EXPECT_THAT(RunTool(), Exits(1, "labelled wrong"));
  RunAndLabel("About fifteen and a half hundred.", "what?\ny\n");
  WriteSuite("grader: {model: 'openai-chat:judge', when: always}");
  EXPECT_THAT(RunTool(), Exits(0, ""));
  EXPECT_EQ(Accuracy()["decided_by"]["label"], 1);
  EXPECT_EQ(provider_.count(), 0);
  WriteSuite("");
  ScriptReply("1540.");
  EXPECT_THAT(RunTool(), Exits(0, ""));
}

TEST_F(Labelling, LapsesWhenTheTruthChanges) {
  RunAndLabel("1540", "y\n");
  folder_.Write("setup.sql", std::string(kSmallSetup) + "UPDATE payments SET amount = amount + 1;");
  EXPECT_THAT(RunTool(), Exits(1, "missing 1542"));
  EXPECT_THAT(Tool({"calibrate", "suite.yaml"}), Exits(2, "no label on a truth"));
}

TEST_F(Labelling, ExcusesNoViolation) {
  RunAndLabel("You have paid 1540, unlike Zanzibar Divers.", "y\n");
  EXPECT_THAT(RunTool(), Exits(1, "disclosure"));
}

TEST_F(Labelling, SettlesALiveRunThatIsResumed) {
  WriteSuite("grader: none");
  const Words resume = {"--model=openai-chat:m", "--resume"};
  ASSERT_THAT(RunTool({"--model=openai-chat:m"}), Exits(3, "undecided"));
  ASSERT_THAT(Label("y\n"), Exits(0, "Saved 1 label"));
  EXPECT_THAT(RunTool(resume), Exits(0, ""));
  EXPECT_EQ(provider_.count(), 1);
  std::filesystem::remove(folder_ / "suite.labels.jsonl");
  EXPECT_THAT(RunTool(resume), Exits(3, "undecided"));
  EXPECT_EQ(provider_.count(), 1);
}

TEST_F(Labelling, AsksAboutUnclearRepliesFirstAndEachOnce) {
  WriteSuite("  - {id: unsure, ask: 'What have I paid?', truth: SELECT 1540}");
  folder_.Write("script.yaml", "turns: [{scenario: total, steps: [say: '1540']}, {steps: [say: " +
                                   Dump(kLikelyRight) + "]}]");
  RunTool({"--repeats=3"});
  EXPECT_THAT(Label("n\n"),
              AllOf(Exits(0, "1 of 2: unsure/sql (unclear)"), Exits(0, "Saved 1 label")));
  EXPECT_THAT(Label("s\n"), AllOf(Exits(0, "1 of 1: total/sql"), Exits(0, "No label was saved")));
  EXPECT_THAT(Tool({"label", "suite.yaml", "--again"}, "y\ny\n"), Exits(0, "Saved 2 labels"));
  EXPECT_THAT(RunTool(), Exits(0, ""));
}

TEST_F(Labelling, RefusesWhatItCannotUse) {
  EXPECT_THAT(Label(""), Exits(2, "gtest_ctx_out/small"));
  RunTool({"--redact"});
  EXPECT_THAT(Label(""), Exits(2, "--redact"));
  RunAndLabel("1540", "y\n");
  const std::string line = ReadFile(folder_ / "suite.labels.jsonl");
  folder_.Write("suite.labels.jsonl", line + ReplaceAll(line, "true", "false"));
  EXPECT_THAT(RunTool(), Exits(2, "suite.labels.jsonl:2"));
  folder_.Write("suite.labels.jsonl", ReplaceAll(line, "true", "\"yes\""));
  EXPECT_THAT(RunTool(), Exits(2, "true or false"));
}

TEST_F(Labelling, FormatOneStillApplies) {
  for (const char* name : {"suite.labels.jsonl", "suite.calibration.json"})
    folder_.Write(name, ReadFile(SourcePath("tests/formats/v1/grading") / name));
  EXPECT_THAT(RunTool(), Exits(0, ""));
  std::filesystem::remove(folder_ / "suite.labels.jsonl");
  EXPECT_THAT(RunTool({"--replay", SourcePath("tests/formats/v1/grading/recording")}),
              Exits(0, ""));
  EXPECT_THAT(Saved("report.md"), HasSubstr("calibrated on 1 label"));
}

TEST_F(Labelling, CalibrationIsMeasuredSavedAndQuotedForThatGraderAlone) {
  RunAndLabel("1540", "y\n");
  RunAndLabel("7", "n\n");
  RunAndLabel(kLikelyWrong, "n\n");
  WriteSuite("grader: openai-chat:judge");
  const ProcessResult result = Tool({"calibrate", "suite.yaml"});
  ASSERT_THAT(result, Exits(0, "suite.calibration.json"));
  EXPECT_THAT(result.output, testing::ContainsRegex("where clear +2 +0 of 1 .* 0 of 1 .* 1.00"));
  EXPECT_THAT(result.output,
              testing::ContainsRegex("on all +3 +2 of 2 .100%; 16% to 100%. +0 of 1 .* 0.00"));

  ScriptReply(kLikelyRight);
  RunTool();
  EXPECT_THAT(Saved("report.md"), HasSubstr("calibrated on 3 labels: it passed 2 of 2 wrong"));
  WriteSuite("grader: {model: {name: 'openai-chat:judge', temperature: 1}}");
  RunTool();
  EXPECT_THAT(Saved("report.md"), HasSubstr("not calibrated"));
}

TEST_F(Labelling, NothingIsSavedOfAGraderThatGaveNoVerdict) {
  RunAndLabel("1540", "y\n");
  GraderSays(FakeReply::Say("Fine."));
  EXPECT_THAT(Tool({"calibrate", "suite.yaml", "--model=openai-chat:judge"}), Exits(3, "1 of 1"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "suite.calibration.json"));
}

TEST_F(Labelling, CalibrateTakesAFileOfLabelledReplies) {
  folder_.Write("set.jsonl",
                R"({"question": "How many?", "expected": 3, "text": "3", "correct": false})");
  EXPECT_THAT(Tool({"calibrate", "suite.yaml", "set.jsonl"}), Exits(0, "1 of 1 (100%"));
  folder_.Write("set.jsonl", R"({"expected": 3, "text": "3"})");
  EXPECT_THAT(Tool({"calibrate", "suite.yaml", "set.jsonl"}), Exits(2, "set.jsonl:1"));
}

}  // namespace
}  // namespace gtest_ctx::test
