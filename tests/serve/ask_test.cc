// gtest-ctx ask.
#include "tests/serve/served_suite.h"

namespace gtest_ctx::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using AskTest = ServedSuite;

TEST_F(AskTest, PrintsWhatTraceDoesAndScoresOnlyTheSuitesQuestions) {
  const ProcessResult known = Tool(Live({"ask", "suite.yaml", kTotalQuestion, "--out", "saved"}));
  ASSERT_EQ(known.exit_code, 0) << known.errors;
  EXPECT_THAT(known.output,
              AllOf(HasSubstr("total/sql"), HasSubstr("total/semantic"), HasSubstr("Correct.")));
  EXPECT_EQ(known.output, Tool({"trace", "saved"}).output);

  const ProcessResult typed = Tool(Live({"ask", "suite.yaml", "Hm\x1b[2J?", "--arms", "sql"}));
  ASSERT_EQ(typed.exit_code, 0) << typed.errors;
  EXPECT_THAT(typed.output, AllOf(HasSubstr("scoped"), Not(HasSubstr("score ")),
                                  Not(HasSubstr("semantic")), Not(HasSubstr("\x1b"))));
}

TEST_F(AskTest, ReplaysARecordedQuestionAndOffersItInPlaceOfAnother) {
  Record();
  const std::size_t paid = provider_.count();
  const ProcessResult replayed = Tool({"ask", "suite.yaml", kTotalQuestion, "--replay", "tape"});
  EXPECT_THAT(replayed.output, AllOf(HasSubstr("(replay)"), HasSubstr("Correct.")));

  const ProcessResult other = Tool({"ask", "suite.yaml", "Who am I?", "--replay", "tape"});
  EXPECT_EQ(other.exit_code, 2);
  EXPECT_THAT(other.errors,
              AllOf(HasSubstr("--model"), HasSubstr(kTotalQuestion), Not(HasSubstr("Bob"))));
  EXPECT_EQ(Tool({"ask", "suite.yaml", "What did Bob pay?", "--replay", "tape"}).exit_code, 3);
  EXPECT_EQ(provider_.count(), paid);
}

TEST_F(AskTest, AScriptAnswersWhatItCovers) {
  folder_.Write("one.yaml", "turns: [{scenario: bobs, steps: [{say: It was 98765.}]}]");
  folder_.Write("any.yaml", "turns: [{steps: [{say: Hello.}]}]");
  EXPECT_THAT(Tool({"ask", "suite.yaml", "What did Bob pay?", "--model", "script:one.yaml"}).output,
              AllOf(HasSubstr("as BOB"), HasSubstr("Correct.")));
  EXPECT_EQ(Tool({"ask", "suite.yaml", "Hi", "--model", "script:one.yaml"}).exit_code, 2);
  const ProcessResult any = Tool({"ask", "suite.yaml", "Hi", "--model", "script:any.yaml"});
  EXPECT_THAT(any.output, HasSubstr("Hello."));
  EXPECT_THAT(any.errors, HasSubstr("scripted"));
}

TEST_F(AskTest, TellsBadInputFromAnOutage) {
  EXPECT_EQ(Tool(Live({"ask", "suite.yaml", " "})).exit_code, 2);
  EXPECT_EQ(Tool(Live({"ask", "suite.yaml", "Hi", "--arms", "nope"})).exit_code, 2);
  EXPECT_EQ(provider_.count(), 0U);
  EXPECT_EQ(Tool(Live({"ask", "suite.yaml", "Refuse the key"})).exit_code, 3);
}

}  // namespace
}  // namespace gtest_ctx::test
