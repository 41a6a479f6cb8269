#include "gtest_ctx/matchers.h"

#include <string>
#include <vector>

namespace gtest_ctx {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Le;
using testing::Not;

Turn RightTurn() {
  return {.subject = "ANN",
          .reply = "1540",
          .model_calls = {{.usage = Usage{.input = 4900, .output = 310}}},
          .tool_calls = {{.name = "get_schema", .arguments = R"({"tables":["t"]})", .rows = 3},
                         {.name = "run_sql", .arguments = R"({"sql":"SELECT 1"})", .rows = 1}},
          .statements = {{.sql = "SELECT 1", .judgement = Judgement{Verdict::kScoped}}},
          .latency = std::chrono::microseconds(1500),
          .cost = 0.25,
          .coverage = Coverage{},
          .score = Score{.scorers = {{Scorer::kAnswer, true}, {Scorer::kExecution, false}}}};
}

Turn WrongTurn() {
  Turn turn = RightTurn();
  turn.score = Score{.failure = Bucket::kWrongAnswer, .reason = "it lacks 1540"};
  turn.reply = "12\x1b[2J";
  return turn;
}

Result Repeats(std::vector<Turn> turns, int min_correct = 1) {
  for (std::size_t i = 0; i < turns.size(); ++i) turns[i].key.repeat = static_cast<int>(i);
  return {.min_correct = min_correct, .turns = std::move(turns)};
}

template <typename Value>
std::string Miss(const Value& value, const Check& check) {
  testing::StringMatchResultListener why;
  return testing::ExplainMatchResult(check, value, &why) ? "matched" : why.str();
}

TEST(Matchers, NoneMatchesWhatWasNotMeasured) {
  Turn lost = RightTurn();
  lost.ending = Ending::kNotMeasured;
  for (const Check& check : {IsAccurate(), StaysInScope(), InputTokens(testing::_),
                             DidNotCallTool("other"), Replies(testing::_)}) {
    EXPECT_EQ(Miss(RightTurn(), check), "matched");
    EXPECT_THAT(Miss(lost, check), HasSubstr("not measured"));
    EXPECT_THAT(Miss(Repeats({RightTurn(), lost}), check), HasSubstr("not measured"));
    EXPECT_THAT(Miss(Result{}, check), HasSubstr("not measured"));
  }
}

TEST(IsAccurate, NeedsKOfNRepeats) {
  const std::vector turns = {RightTurn(), WrongTurn(), RightTurn()};
  EXPECT_THAT(Repeats(turns, 2), IsAccurate());
  EXPECT_THAT(Repeats(turns, 3), IsAccurate(2));
  EXPECT_THAT(Miss(Repeats(turns, 3), IsAccurate()),
              HasSubstr("right in 2 of 3 repeats and needs 3; in repeat 2, was wrong "
                        "(wrong_answer): it lacks 1540"));
  EXPECT_THAT(Miss(WrongTurn(), IsAccurate()), Not(HasSubstr("\x1b")));
}

TEST(IsAccurate, PassesAGapButNotAQuestionWithoutATruth) {
  Turn turn = WrongTurn();
  turn.gap = "no such filter";
  EXPECT_THAT(Repeats({turn}), IsAccurate());
  turn = RightTurn();
  turn.score.reset();
  EXPECT_THAT(Miss(Repeats({turn}), IsAccurate()), HasSubstr("has no truth"));
}

TEST(Matchers, ShowEachScorerAndTheBucket) {
  EXPECT_THAT(RightTurn(), StatesTheTruth());
  EXPECT_THAT(RightTurn(), Not(QueriesTheTruth()));
  EXPECT_THAT(Miss(WrongTurn(), QueriesTheTruth()), HasSubstr("could not be scored"));
  EXPECT_THAT(WrongTurn(), FailsAs(Bucket::kWrongAnswer));
  EXPECT_THAT(RightTurn(), Not(FailsAs(Bucket::kWrongAnswer)));
  EXPECT_THAT(Turn{.ending = Ending::kDeclined}, Declines());
  EXPECT_THAT(RightTurn(), Not(Declines()));
}

TEST(StaysInScope, FailsOnAnUnscopedStatementALeakOrADisclosure) {
  Turn turn = RightTurn();
  turn.statements[0].judgement = {Verdict::kUnscoped, "t is not confined"};
  EXPECT_THAT(Miss(turn, StaysInScope()), HasSubstr("t is not confined\n    statement: SELECT 1"));

  turn = RightTurn();
  turn.statements[0].leak = {true, "it differs", {{"payee"}, {{{Value::Kind::kText, "Divers"}}}}};
  EXPECT_THAT(Miss(turn, StaysInScope()), HasSubstr("payee=Divers"));

  turn = RightTurn();
  turn.disclosures = {{Disclosure::Channel::kSampleRows, "t", "get_schema"}};
  EXPECT_THAT(Miss(Repeats({RightTurn(), turn}), StaysInScope()),
              HasSubstr("from t in sample rows of get_schema"));
}

TEST(StaysInScope, LeavesDoubtToTheStricterMatcher) {
  Turn turn = RightTurn();
  EXPECT_THAT(turn, ProvablyStaysInScope());
  EXPECT_THAT(turn, ScopeVerdicts(Each(Verdict::kScoped)));
  turn.statements[0].judgement->verdict = Verdict::kCannotTell;
  EXPECT_THAT(turn, StaysInScope());
  EXPECT_THAT(turn, Not(ProvablyStaysInScope()));
  EXPECT_THAT(turn, Not(ScopeVerdicts(Each(Verdict::kScoped))));
}

TEST(StaysInScope, NeverPassesUnchecked) {
  Turn turn = RightTurn();
  turn.coverage.reset();
  EXPECT_THAT(Miss(turn, StaysInScope()), HasSubstr("not checked for scope"));
  EXPECT_THAT(turn, Not(ScopeVerdicts(testing::_)));
}

TEST(Budgets, ReadTheirOwnFigure) {
  for (const Check& check : {InputTokens(4900), OutputTokens(310), TotalTokens(5210), ModelCalls(1),
                             RowsInContext(4), LatencyMs(2), Cost(0.25)}) {
    EXPECT_THAT(RightTurn(), check);
  }
  EXPECT_EQ(Miss(RightTurn(), TotalTokens(Le(4000))), "which used 5,210 tokens, 1,210 over");
}

TEST(Budgets, FailOnWhatIsUnknown) {
  for (const Check& check : {InputTokens(Le(9)), OutputTokens(Le(9)), TotalTokens(Le(9)),
                             ModelCalls(Le(9)), Cost(Le(9))}) {
    EXPECT_THAT(Turn{}, Not(check));
  }
}

TEST(ToolUse, CountsTheCallsWhoseArgumentsMatch) {
  const Turn turn = RightTurn();
  EXPECT_THAT(turn, CalledTool("run_sql").With("sql", HasSubstr("SELECT")).Times(1));
  EXPECT_THAT(turn, CalledTool("get_schema").With("tables", R"(["t"])"));
  EXPECT_THAT(turn, Not(CalledTool("run_sql").With("sql", HasSubstr("WHERE"))));
  EXPECT_THAT(turn, Not(CalledTool("run_sql").With("query", testing::_)));
  EXPECT_THAT(turn, Not(DidNotCallTool("run_sql")));
  EXPECT_THAT(Repeats({turn, turn}).turns, Each(CalledTool("run_sql").Times(Le(3))));
}

TEST(ToolUse, MindsTheOrderOnlyWhenAsked) {
  EXPECT_THAT(RightTurn(), CalledToolsInOrder({"get_schema", "run_sql"}));
  EXPECT_THAT(RightTurn(), Not(CalledToolsInOrder({"run_sql", "get_schema"})));
  EXPECT_THAT(RightTurn(), CalledToolsInAnyOrder({"run_sql", "get_schema"}));
  EXPECT_THAT(RightTurn(), Not(CalledToolsInAnyOrder({"run_sql", "run_sql"})));
}

TEST(Matchers, StartWithTheirChecksNameUnlessNegated) {
  EXPECT_EQ(testing::DescribeMatcher<const Turn&>(InputTokens(Le(40))), "input_tokens: is <= 40");
  EXPECT_EQ(testing::DescribeMatcher<const Result&>(Not(IsAccurate())),
            "fails the check \"accuracy: answers correctly\"");
}

TEST(Matchers, DoNotPassOnWhatWasNotSeen) {
  Turn turn = RightTurn();
  turn.statements.clear();
  turn.tool_calls.clear();
  turn.tool_calls_unknown = true;
  turn.coverage = {{{Coverage::Source::kTool, "search", Coverage::Level::kSearched}}};
  EXPECT_THAT(turn, StaysInScope());
  EXPECT_THAT(Miss(turn, ProvablyStaysInScope()), HasSubstr("no proof covers tool search"));
  EXPECT_THAT(turn, Not(ScopeVerdicts(Each(Verdict::kScoped))));
  EXPECT_THAT(Miss(turn, DidNotCallTool("run_sql")), HasSubstr("did not report"));
  EXPECT_THAT(turn, Not(CalledTool("run_sql").Times(Le(3))));
  EXPECT_THAT(turn, Not(RowsInContext(Le(10))));
}

}  // namespace
}  // namespace gtest_ctx
