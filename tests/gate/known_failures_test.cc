// A known failure is excused, and never hides another.
#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

struct Change {
  std::string name;
  MadeUpCase before;
  MadeUpCase now;
  Ruling::Kind ruling;
  std::string reason;
};

MadeUpCase Unfinished(MadeUpCase made, std::size_t turn) {
  made.result.turns.at(turn).ending = Ending::kOutOfSteps;
  return Failing(made, "ending", "ends in an answer or a refusal");
}

MadeUpCase MisusingTools(MadeUpCase made, int turns) {
  made.failures.push_back({.check = "tool_use", .expectation = "never calls x", .turns = turns});
  return made;
}

// Its last failure was in so many repeats of each question.
MadeUpCase In(MadeUpCase made, std::vector<int> by_question) {
  made.failures.back().by_question = std::move(by_question);
  return made;
}

std::vector<Change> Changes() {
  using enum Ruling::Kind;
  const MadeUpCase right = MakeCase("a", "yyy");
  const MadeUpCase live = MakeCase("a", "yyy", Origin::kLive);
  const MadeUpCase wrong = MakeCase("a", "nnn");
  const MadeUpCase over = Spending(right, {900, 900, 1010}, 1000);
  const MadeUpCase unproved = Reading(right, "cards", Verdict::kCannotTell);
  MadeUpCase reworded = unproved;
  reworded.result.turns[0].statements[0].sql = "SELECT pan FROM cards";
  const MadeUpCase misusing = Failing(Talk("yy yy"), "tool_use", "calls x");
  const MadeUpCase often = Failing(MakeCase("a", "yyyyyyyy", Origin::kLive), "tool_use", "calls x");
  return {
      {"same_wrong_answer", wrong, wrong, kKnown, "0 of 3 repeats were right"},
      {"newly_wrong", right, MakeCase("a", "yyn"), kStands, "against 3 of 3"},
      {"fewer_right", MakeCase("a", "yyn"), MakeCase("a", "ynn"), kStands, "1 of 3 repeats"},
      {"more_right", wrong, MakeCase("a", "ynn"), kKnown, "as in the baseline"},
      {"fewer_right_by_one_scorer", Failing(MakeCase("a", "yyn"), "answer"),
       Failing(wrong, "answer"), kStands, "0 of 3 repeats"},
      {"fewer_repeats", wrong, MakeCase("a", "n"), kKnown, "as in the baseline"},
      {"more_repeats", MakeCase("a", "n"), wrong, kKnown, "as in the baseline"},
      {"same_question", Talk("yn"), Talk("yn"), kKnown, "as in the baseline"},
      {"another_question", Talk("yn"), Talk("nn"), kStands, "question 1"},
      {"a_question_more_often", Talk("nn yn"), Talk("nn nn"), kStands, "question 1 is wrong in 2"},
      {"tool_use_moves", In(misusing, {0, 2}), In(misusing, {2}), kStands, "question 1 fails it"},
      {"live_tool_use_wavers", In(often, {1}), In(often, {3}), kKnown, "calls x"},
      {"live_tool_use_spreads", In(often, {1}), In(often, {8}), kStands, "8 of 8 repeats"},
      {"overspend_spreads", In(Spending(Talk("yy"), {990, 1010}, 1000), {0, 1}),
       In(Spending(Talk("yy"), {1010, 1010}, 1000), {1, 1}), kStands, "question 1 fails it"},
      {"another_doubtful_statement", unproved, reworded, kStands, "cannot decide"},
      {"accuracy_negated", wrong, Failing(right, "accuracy", "is wrong"), kStands, "does not know"},
      {"another_check", wrong, Failing(wrong, "tool_use", "calls x"), kStands, "does not know"},
      {"same_tool_use", Failing(right, "tool_use", "calls x"),
       Failing(right, "tool_use", "calls x"), kKnown, "calls x"},
      {"another_tool_use", Failing(right, "tool_use", "calls x"),
       Failing(right, "tool_use", "calls y"), kStands, "does not know"},
      {"spreading_tool_use", MisusingTools(right, 2), MisusingTools(right, 3), kStands,
       "in 3 turns"},
      {"receding_tool_use", MisusingTools(right, 3), MisusingTools(right, 2), kKnown,
       "never calls"},
      {"own_assertion", Failing(right, ""), Failing(right, ""), kStands, ""},
      {"same_violation", Reading(right, "cards"), Reading(right, "cards"), kKnown, "table cards"},
      {"another_table", Reading(right, "cards"), Reading(Reading(right, "cards"), "loans"), kStands,
       "unscoped read of table loans"},
      {"another_kind", Reading(right, "cards"), Reading(right, "cards", Verdict::kUnscoped, true),
       kStands, "leak of table cards"},
      {"scope_not_checked", Reading(right, "cards"), Failing(right, "scope"), kStands,
       "another reason"},
      {"same_doubt", unproved, unproved, kKnown, "cannot decide"},
      {"another_doubt", unproved, Reading(right, "loans", Verdict::kCannotTell), kStands,
       "cannot decide"},
      {"same_budget", over, over, kKnown, "input_tokens is <= 1000"},
      {"raised_budget", over, Spending(right, {900, 900, 1010}, 1005), kKnown,
       "as in the baseline"},
      {"lowered_budget", over, Spending(right, {900, 900, 1010}, 950), kStands, "lower"},
      {"lowered_in_a_test", over,
       Failing(Spending(right, {900, 900, 1010}), "input_tokens", "is < 1000"), kStands, "lower"},
      {"over_more_often", over, Spending(right, {900, 1010, 1010}, 1000), kStands, "2 of 3"},
      {"same_ending", Unfinished(right, 0), Unfinished(right, 1), kKnown, "ending"},
      {"newly_unfinished", right, Unfinished(right, 0), kStands, "1 of 3 repeats did not finish"},
      {"another_unfinished", Unfinished(Talk("yy"), 0), Unfinished(Talk("yy"), 1), kStands,
       "question 2"},
      {"live_unfinished", live, Unfinished(live, 0), kDeferred, "the gate decides"},
      {"live_violation", live, Reading(live, "cards"), kStands, "cards"},
      {"live_tool_use", live, Failing(live, "tool_use", "calls x"), kStands, "does not know"},
      {"live_new_budget", live, Spending(live, {900, 900, 1010}, 1000), kStands, "new"},
      {"live_lowered_budget", Spending(live, {900, 900, 1010}, 2000),
       Spending(live, {900, 900, 1010}, 1000), kStands, "lower"},
      {"live_uncountable_limit", live, Failing(live, "rows", "is >= 1"), kStands, "does not know"},
      {"live_new_case", live, MakeCase("b", "yyn", Origin::kLive), kStands, "not in the baseline"},
      {"live_wrong", live, MakeCase("a", "yyn", Origin::kLive), kDeferred, "the gate decides"},
      {"live_over", Spending(live, {900, 900, 900}, 1000), Spending(live, {900, 900, 1010}, 1000),
       kDeferred, "the gate decides"},
  };
}

class KnownFailure : public GateTest, public testing::WithParamInterface<std::size_t> {};

TEST_P(KnownFailure, IsRuledOnAlikeInTheCaseAndInTheVerdict) {
  const Change change = Changes().at(GetParam());
  Commit({change.before});
  const Ruling ruling = Rule(change.now);
  EXPECT_EQ(ruling.kind, change.ruling);
  EXPECT_THAT(ruling.reason, HasSubstr(change.reason));
  const Judged judged = Judge({change.now});
  EXPECT_EQ(judged.exit, change.ruling == Ruling::Kind::kStands ? kExitFailed : kExitPassed)
      << judged.text;
}

INSTANTIATE_TEST_SUITE_P(, KnownFailure, testing::Range<std::size_t>(0, Changes().size()),
                         [](const auto& place) { return Changes().at(place.param).name; });

TEST_F(GateTest, ABaselineThatDidNotCountSingleTurnsStillExcusesThem) {
  const MadeUpCase right = MakeCase("a", "yyy");
  Commit({Failing(right, "tool_use", "never calls x")});
  MadeUpCase made = In(MisusingTools(right, 3), {3});
  EXPECT_EQ(Judge({made}).exit, kExitFailed);
  made.failures.back().of_single_turns = true;
  EXPECT_EQ(Judge({made}).exit, kExitPassed);
}

TEST_F(GateTest, ALiveQuestionThatAlwaysKeptItsBudgetCannotBreakItBehindAnother) {
  const MadeUpCase talk = Talk("yy yy", Origin::kLive);
  Commit({In(Spending(talk, {990, 1010, 990, 1010}, 1000), {0, 2})});
  EXPECT_EQ(Judge({In(Spending(talk, {1010, 1010, 990, 1010}, 1000), {1, 2})}).exit, kExitPassed);
  EXPECT_EQ(Judge({In(Spending(talk, {1010, 1010, 1010, 1010}, 1000), {2, 2})}).exit, kExitFailed);
}

TEST_F(GateTest, AnEditedScenarioLosesItsKnownFailures) {
  const MadeUpCase made = MakeCase("a", "nnn");
  Commit({made});
  store::Plan plan = PlanFor({made});
  plan.scenarios[0].hash = "2";
  Gate gate(baseline());
  gate.Admit(plan);
  EXPECT_EQ(gate.Rule(made.result, made.failures[0]).kind, Ruling::Kind::kStands);
  const Judged judged = Judge(plan, {made});
  EXPECT_EQ(judged.exit, kExitFailed);
  EXPECT_THAT(judged.text, HasSubstr("a/sql: its scenario has been edited"));
}

TEST_F(GateTest, AKnownOverspendDoesNotHideAMuchLargerOne) {
  Cases cases = Copies(MakeCase("a", "y"), 30);
  const MadeUpCase plain = cases[0];
  cases[0] = Spending(plain, {1000}, 500);
  Commit(cases);
  cases[0] = Spending(plain, {2000}, 500);
  EXPECT_THAT(Judge(cases).text, HasSubstr("FAIL a0/sql: it was known to be over budget"));
}

// Each repeat uses this much of a budget of 1.
MadeUpCase Overspending(const std::string& check, const std::vector<int>& amounts, Origin origin) {
  MadeUpCase made = MakeCase("a", std::string(amounts.size(), 'y'), origin);
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    Turn& turn = made.result.turns[i];
    if (check == "rows") turn.tool_calls = {{.rows = amounts[i]}};
    if (check == "output_tokens") turn.model_calls[0].usage->output = amounts[i];
    if (check == "latency") turn.latency = std::chrono::milliseconds(amounts[i]);
  }
  return Failing(made, check, "is <= 1");
}

TEST_F(GateTest, NoKindOfKnownOverspendGrowsUnseen) {
  for (const std::string check : {"rows", "output_tokens", "latency"}) {
    const auto exit = [&](const std::vector<int>& amounts, Origin origin) {
      return Judge({Overspending(check, amounts, origin)}).exit;
    };
    SCOPED_TRACE(check);
    Commit({Overspending(check, {10, 20, 20, 20, 20}, Origin::kLive)});
    EXPECT_EQ(exit({22, 22, 22}, Origin::kReplay), kExitPassed);
    EXPECT_EQ(exit({9, 9, 23}, Origin::kReplay), check == "latency" ? kExitPassed : kExitFailed);
    EXPECT_EQ(exit({9, 9, 23}, Origin::kLive), kExitPassed);
    EXPECT_EQ(exit({23, 23, 23}, Origin::kLive), kExitFailed);
  }
}

TEST_F(GateTest, ALiveCaseThatNoLongerFinishesAtAllFails) {
  const MadeUpCase made = MakeCase("a", "yy", Origin::kLive);
  Commit({made});
  EXPECT_EQ(Judge({Unfinished(Unfinished(made, 0), 1)}).exit, kExitFailed);
}

TEST_F(GateTest, PointsOutAKnownFailureThatNowPasses) {
  Commit({Reading(MakeCase("a", "n"), "cards")});
  const Judged judged = Judge({MakeCase("a", "y")});
  EXPECT_EQ(judged.exit, kExitPassed);
  EXPECT_THAT(judged.text, HasSubstr("\"accuracy\" now passes; --update-baseline"));
  EXPECT_THAT(judged.text, HasSubstr("known unscoped read of table cards did not happen"));
}

TEST_F(GateTest, ALostTurnDoesNotMakeAKnownFailureLookNew) {
  MadeUpCase made = MakeCase("a", "yn");
  Commit({made});
  const store::Plan plan = PlanFor({made});
  made.result.turns.pop_back();
  EXPECT_EQ(Judge(plan, {made}).exit, kExitNotMeasured);
}

TEST_F(GateTest, ACaseThatWasNotMeasuredIsNotSaidToPass) {
  Commit({MakeCase("a", "n")});
  const Judged judged = Judge({MakeCase("a", "?")});
  EXPECT_EQ(judged.exit, kExitNotMeasured);
  EXPECT_THAT(judged.text, Not(HasSubstr("passes")));
}

}  // namespace
}  // namespace gtest_ctx::gate
