// With a live model the gate fails on evidence, and leaves nothing deferred undecided.
#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

using testing::ThrowsMessage;

MadeUpCase Live(std::string_view answers, std::string_view confirming = "") {
  MadeUpCase made = MakeCase("a", answers, Origin::kLive);
  made.confirming = test::MakeTurns({"a", "sql", Purpose::kConfirming}, confirming, Origin::kLive);
  return made;
}

TEST_F(GateTest, ConfirmsUntilOnePassesOrTenHaveFailed) {
  Commit({Live("yyyyy")});
  const Gate gate(baseline());
  const auto wants = [&](const MadeUpCase& made) {
    return gate.WantsConfirmation(made.result, made.confirming);
  };
  EXPECT_TRUE(wants(Live("nnn")));
  EXPECT_TRUE(wants(Live("nnn", "nnnnnnnnn")));
  EXPECT_FALSE(wants(Live("nnn", "nnnnnnnnnn")));
  EXPECT_FALSE(wants(Live("nnn", "ny")));
  EXPECT_FALSE(wants(Live("nnn", "n?")));
  EXPECT_FALSE(wants(Live("nn?")));
  EXPECT_FALSE(wants(Live("nny")));
  EXPECT_FALSE(wants(MakeCase("a", "nnn")));
  Commit({Live("yyyyn")});
  EXPECT_FALSE(Gate(baseline()).WantsConfirmation(Live("nnn").result, {}));
}

TEST_F(GateTest, ConfirmingRepeatsDecideOneCase) {
  Commit({Live("yyy")});
  EXPECT_EQ(Judge({Live("nn", "nnnnnnnnnn")}).exit, kExitFailed);
  EXPECT_EQ(Judge({Live("nn", "nnnnnnnnny")}).exit, kExitPassed);
  const Judged unconfirmed = Judge({Live("nn", "nn")});
  EXPECT_EQ(unconfirmed.exit, kExitNotMeasured);
  EXPECT_THAT(unconfirmed.text, HasSubstr("only 2 of 10 confirming repeats ran"));
}

TEST_F(GateTest, AViolationInAConfirmingRepeatFails) {
  Commit({Live("yyy")});
  MadeUpCase made = Live("nn", "y");
  made.confirming[0].disclosures = {{.table = "cards"}};
  EXPECT_THAT(Judge({made}).text, HasSubstr("FAIL a/sql: a new scope violation: disclosure"));
}

TEST_F(GateTest, ManySmallDropsAddUpToEvidence) {
  Cases cases = Copies(Live("yyyyy"), 10);
  Commit(cases);
  cases = Copies(Live("yyy"), 10);
  const Cases flaky = Copies(Live("yny"), 4);
  std::copy_n(flaky.begin(), 3, cases.begin());  // (3/8)^3 is 5.3%.
  const Judged three = Judge(cases);
  EXPECT_EQ(three.exit, kExitPassed);
  EXPECT_THAT(three.text, HasSubstr("could have seen is about 13 points (from 100% to 87%)"));
  cases[3] = flaky[3];  // (3/8)^4 is 1.98%.
  EXPECT_THAT(Judge(cases).text, HasSubstr("FAIL Arm sql: live accuracy fell from 100% to 87%"));
}

TEST_F(GateTest, ConfirmsAQuestionThatBrokeBesideAKnownWrongOne) {
  const MadeUpCase steady = MakeCase("b", "yy", Origin::kLive);
  const auto judge = [&](std::string_view confirming) {
    MadeUpCase made = Talk("nnn nyn", Origin::kLive);
    made.confirming = TalkTurns(confirming, Origin::kLive, Purpose::kConfirming);
    return Judge({made, steady});
  };
  Commit({Talk("yyn ynn", Origin::kLive), steady});
  for (const char* field : {"nothing", "wrong_by_repeat"}) {
    Strip({field});
    EXPECT_EQ(judge("nyn ynn").exit, kExitPassed);
    EXPECT_EQ(judge("nyn nyn").exit, kExitNotMeasured);
    EXPECT_THAT(judge("nyn nyn nyn nyn nyn nyn nyn nyn nyn nyn").text,
                HasSubstr("FAIL a/sql: question 1 was right in all 2 repeats of the baseline"));
  }
}

TEST_F(GateTest, SeesADropInTheOtherQuestionsOfConversationsThatWereNeverRight) {
  const Cases before = Copies(Talk("yn yn yn", Origin::kLive), 8);
  Commit(before);
  EXPECT_EQ(Judge(before).exit, kExitPassed);
  EXPECT_THAT(Judge(Copies(Talk("yn nn yn", Origin::kLive), 8)).text,
              HasSubstr("FAIL Arm sql: live accuracy fell from 100% to 67%"));
}

TEST_F(GateTest, OneRepeatInTheBaselineDecidesNoLiveCase) {
  Commit(Copies(Live("y"), 12));
  const Judged judged = Judge(Copies(Live("yyy"), 12));
  EXPECT_EQ(judged.exit, kExitNotMeasured);
  EXPECT_THAT(judged.text, HasSubstr("one repeat of 12 live cases"));
  EXPECT_EQ(Judge(Copies(MakeCase("a", "y"), 12)).exit, kExitPassed);
}

TEST_F(GateTest, SaysWhenLiveAccuracyRose) {
  Commit(Copies(Live("ynn"), 10));
  EXPECT_THAT(Judge(Copies(Live("yyy"), 10)).text, HasSubstr("rose from 33% to 100%"));
}

TEST_F(GateTest, WhileRecordingOnlyTheFreshCasesAreLive) {
  Commit({Live("yyy"), MakeCase("b", "yyy")});
  const Judged judged = Judge({Live("yyn"), MakeCase("b", "yyn")});
  EXPECT_THAT(judged.text, HasSubstr("FAIL b/sql"));
  EXPECT_THAT(judged.text, Not(HasSubstr("FAIL a/sql")));
}

TEST_F(GateTest, RefusesAThinBaselineWithTheRepeatsThatItNeeds) {
  Commit(Copies(Live("y"), 2));
  store::Plan plan = PlanFor(Copies(Live("yyy"), 2));
  const auto admit = [&] { Gate(baseline()).Admit(plan); };
  EXPECT_THAT(admit, ThrowsMessage<BadInput>(HasSubstr("needs 2 repeats")));
  plan.arms[0].gate = false;
  EXPECT_NO_THROW(admit());
  plan = PlanFor(Copies(MakeCase("a", "y"), 2));
  EXPECT_NO_THROW(admit());

  Commit(Copies(Live("yy"), 2));
  plan = PlanFor(Copies(Live("yyy"), 2));
  EXPECT_NO_THROW(admit());

  Commit({Live("yn")});
  plan = PlanFor({Live("y")});
  EXPECT_THAT(admit, ThrowsMessage<BadInput>(HasSubstr("needs 10 repeats (--repeats 10 "
                                                       "--update-baseline), as does each run")));
}

TEST_F(GateTest, AFailureThatCouldNeverBeEvidenceIsUndecidedAndNotPassed) {
  Commit({Live("y")});
  const Judged judged = Judge({Live("n")});
  EXPECT_EQ(judged.exit, kExitNotMeasured);
  EXPECT_THAT(judged.text, HasSubstr("needs 2 repeats"));
}

TEST_F(GateTest, ABudgetBrokenInEveryRepeatFails) {
  Commit({Spending(Live("yyy"), {990, 990, 990}, 1000)});
  EXPECT_THAT(Judge({Spending(Live("yyy"), {1010, 1010, 1010}, 1000)}).text,
              HasSubstr("FAIL a/sql: the check \"input_tokens is <= 1000\" fails: 3 of 3"));
}

TEST_F(GateTest, ABudgetBrokenNowAndThenInManyCasesFails) {
  Commit(Copies(Spending(Live("yyy"), {990, 990, 990}, 1000), 10));
  EXPECT_THAT(Judge(Copies(Spending(Live("yyy"), {990, 990, 1010}, 1000), 10)).text,
              HasSubstr("FAIL Arm sql: 10 of 30 live repeats broke their input_tokens budget"));
}

TEST_F(GateTest, ARiseMustBePastTheAllowanceAndTheSpread) {
  const auto spend = [](const std::vector<std::int64_t>& tokens) {
    return Copies(Spending(Live("yyy"), tokens), 4);
  };
  Commit(spend({990, 1000, 1010}));
  EXPECT_EQ(Judge(spend({1080, 1090, 1100})).exit, kExitPassed);
  EXPECT_THAT(Judge(spend({1190, 1200, 1210})).text,
              HasSubstr("FAIL Arm sql: tokens rose by 20.0%, from 1,000 to 1,200 a repeat"));
  const Judged noisy = Judge(spend({400, 1200, 2000}));
  EXPECT_EQ(noisy.exit, kExitPassed);
  EXPECT_THAT(noisy.text, HasSubstr("but chance could explain that"));
  EXPECT_THAT(Judge(spend({490, 500, 510})).text, HasSubstr("tokens fell by 50.0%"));

  store::Plan plan = PlanFor(spend({1190, 1200, 1210}));
  plan.allowed_rise.tokens = 0.25;
  EXPECT_EQ(Judge(plan, spend({1190, 1200, 1210})).exit, kExitPassed);
}

TEST_F(GateTest, WithoutRepeatsTheCasesShowTheSpread) {
  Cases cases = Copies(Live("y"), 8);
  Commit(cases);
  cases[0] = Spending(cases[0], {3000});
  EXPECT_THAT(Judge(cases).text, Not(HasSubstr("FAIL")));
  EXPECT_EQ(Judge(Copies(Spending(Live("y"), {1250}), 8)).exit, kExitFailed);
}

TEST_F(GateTest, ShardsLeaveTheStatisticsToTheirMerge) {
  Commit(Copies(Live("yyyyy"), 10));
  const Cases cases = Copies(Live("yny"), 10);
  const store::Plan plan = PlanFor(cases);
  const auto first = test::SaveRun(folder_ / "0", test::ShardOf(plan, 0, 2), cases);
  const auto second = test::SaveRun(folder_ / "1", test::ShardOf(plan, 1, 2), cases);
  const Judged alone = JudgeSaved({first});
  EXPECT_EQ(alone.exit, kExitPassed);
  EXPECT_THAT(alone.text, HasSubstr("gtest-ctx report --baseline"));
  const Judged merged = JudgeSaved({second, first});
  EXPECT_EQ(merged.exit, kExitFailed);
  EXPECT_EQ(merged.text, Judge(cases).text);
}

}  // namespace
}  // namespace gtest_ctx::gate
