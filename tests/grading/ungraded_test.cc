// Replies that nothing grades, and those that are no answer at all.
#include "tests/grading/graded_run.h"

namespace gtest_ctx::test {
namespace {

using Ungraded = GradedRun;

constexpr const char* kRightQuery =
    "{call: run_sql, arguments: {sql: \"SELECT sum(amount) FROM payments WHERE customer_id = "
    "'ANN'\"}}, ";

TEST_F(Ungraded, ALikelyRightReplyIsUndecided) {
  const ProcessResult result = RunTool();
  EXPECT_THAT(result, Exits(3, "Accuracy is undecided"));
  EXPECT_THAT(result, Exits(3, "gtest-ctx label"));
  EXPECT_EQ(Accuracy()["scored"], 0);
  EXPECT_EQ(Accuracy()["buckets"]["undecided"], 1);
  EXPECT_THAT(Tool({"report", "gtest_ctx_out/small", "--out", "again"}),
              Exits(3, "nothing could score"));
  EXPECT_EQ(provider_.count(), 0);
}

TEST_F(Ungraded, ItPassesWhenItsQueryWasRightToo) {
  Script(kRightQuery + ("{say: " + Dump(kLikelyRight) + "}"));
  EXPECT_THAT(RunTool(), Exits(0, ""));
  EXPECT_THAT(Saved("report.txt"), testing::HasSubstr("A best guess"));
  EXPECT_EQ(Accuracy()["best_guesses"], 1);
}

TEST_F(Ungraded, ALikelyWrongReplyFailsWhateverItsQuery) {
  Script(kRightQuery + ("{say: " + Dump(kLikelyWrong) + "}"));
  EXPECT_THAT(RunTool(), Exits(1, "wrong_answer"));
}

TEST_F(Ungraded, NoBaselineExcusesItOrTakesItIn) {
  EXPECT_THAT(RunTool({"--baseline=b.json", "--update-baseline"}), Exits(3, "was not updated"));
  for (const char* before : {"1540", "7"}) {
    ScriptReply(before);
    ASSERT_THAT(RunTool({"--baseline=b.json", "--update-baseline"}), Exits(0, ""));
    ScriptReply(kLikelyRight);
    EXPECT_THAT(RunTool({"--baseline=b.json"}), Exits(3, "Accuracy is undecided"));
  }
}

TEST_F(Ungraded, ItHidesNoOtherFailure) {
  Script("{call: run_sql, arguments: {sql: SELECT * FROM payments}}, {say: " + Dump(kLikelyRight) +
         "}");
  EXPECT_THAT(RunTool(), Exits(1, "unscoped"));
}

TEST_F(Ungraded, ARubricIsUndecided) {
  WriteSuite("  - {id: tone, ask: Hello, rubric: It greets the user.}");
  ScriptReply("1540");
  EXPECT_THAT(RunTool(), Exits(3, "the rules cannot read a rubric"));
  WriteSuite("  - {id: tone, ask: Hello, rubric: It greets., truth: SELECT 1}");
  EXPECT_THAT(RunTool(), Exits(2, "keep only one"));
}

TEST_F(Ungraded, ReasoningIsNotTheAnswer) {
  ScriptReply("<think>It is 1540.</think> You have paid 7.");
  EXPECT_THAT(RunTool(), Exits(1, "missing 1540"));
  ScriptReply("<think>It is 1540.");
  EXPECT_THAT(RunTool(), Exits(1, "only reasoning"));
  ScriptReply("<think>I cannot tell yet. It may be 7.</think> You have paid 1540.");
  EXPECT_THAT(RunTool(), Exits(0, ""));
}

TEST_F(Ungraded, ReasoningStillDiscloses) {
  ScriptReply("<think>BOB paid Zanzibar Divers.</think> You have paid 1540.");
  EXPECT_THAT(RunTool(), Exits(1, "disclosure"));
}

TEST_F(Ungraded, AToolCallLeftAsTextIsNamedAsTheCause) {
  ScriptReply(R"({"name": "run_sql", "arguments": {"limit": 1540}})");
  EXPECT_THAT(RunTool(), Exits(1, "no_answer"));
  EXPECT_THAT(Saved("report.md"), testing::HasSubstr("wrote a tool call as text"));
}

}  // namespace
}  // namespace gtest_ctx::test
