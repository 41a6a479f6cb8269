// What the verdict lists, and the exit code that follows.
#include <thread>

#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

TEST_F(GateTest, ListsWhatIsNewOrRemovedButNotWhatWasFilteredOut) {
  Commit({MakeCase("gone", "y"), MakeCase("filtered", "y")});
  const Cases cases = {MakeCase("fresh", "y"), MakeCase("filtered", "y")};
  store::Plan plan = PlanFor(cases);
  plan.cases.pop_back();
  const Judged judged = Judge(plan, cases);
  EXPECT_EQ(judged.exit, kExitPassed);
  EXPECT_THAT(judged.text, HasSubstr("fresh/sql: it is new"));
  EXPECT_THAT(judged.text, HasSubstr("gone/sql: it has been removed"));
  EXPECT_THAT(judged.text, Not(HasSubstr("filtered")));
}

TEST_F(GateTest, NamesEachDifferenceInConfiguration) {
  const Cases cases = {MakeCase("a", "y")};
  Commit(cases);
  EXPECT_THAT(Judge(cases).text, Not(HasSubstr("differs")));
  store::Plan plan = PlanFor(cases);
  plan.model = "openai-chat:large";
  plan.data_hash = plan.arms[0].prompt_hash = plan.arms[0].tools_hash = "2";
  const Judged judged = Judge(plan, cases);
  EXPECT_EQ(judged.exit, kExitPassed);
  for (const char* part : {"its model (openai-chat:small, then openai-chat:large).", "its prompt.",
                           "its tools.", "its data."}) {
    EXPECT_THAT(judged.text, HasSubstr(part));
  }
}

TEST_F(GateTest, AReplayHasNoSpreadToAllowFor) {
  Commit({Spending(MakeCase("a", "yyy"), {500, 1000, 1500})});
  EXPECT_EQ(Judge({Spending(MakeCase("a", "yyy"), {600, 1100, 1600})}).exit, kExitPassed);
  EXPECT_EQ(Judge({Spending(MakeCase("a", "yyy"), {601, 1101, 1601})}).exit, kExitFailed);
}

TEST_F(GateTest, WatchesModelCallsAndCostToo) {
  MadeUpCase made = MakeCase("a", "y");
  Turn& turn = made.result.turns[0];
  turn.cost = 0.002;
  Commit({made});
  turn.cost = 0.003;
  turn.model_calls.push_back({.origin = Origin::kReplay});
  const std::string text = Judge({made}).text;
  EXPECT_THAT(text, HasSubstr("FAIL Arm sql: model calls rose by 100.0%, from 1 to 2"));
  EXPECT_THAT(text, HasSubstr("FAIL Arm sql: cost rose by 50.0%, from 0.002 to 0.003"));
  EXPECT_THAT(text, HasSubstr("tokens are no longer reported in 1 case"));
}

TEST_F(GateTest, CannotDecideOnceScopeOrUsageGoesUnseen) {
  for (const Origin origin : {Origin::kReplay, Origin::kLive}) {
    MadeUpCase made = MakeCase("a", "yy", origin);
    for (Turn& turn : made.result.turns) turn.coverage = Coverage{};
    Commit({made});
    EXPECT_EQ(Judge({made}).exit, kExitPassed);

    MadeUpCase silent = made;
    for (Turn& turn : silent.result.turns) turn.model_calls[0].usage.reset();
    EXPECT_EQ(Judge({silent}).exit, kExitNotMeasured);

    made.result.turns[0].coverage.reset();
    EXPECT_EQ(Judge({made}).exit, origin == Origin::kLive ? kExitPassed : kExitNotMeasured);
    made.result.turns[1].coverage.reset();
    EXPECT_EQ(Judge({made}).exit, kExitNotMeasured);
  }
}

TEST_F(GateTest, AnUngatedArmFailsTheBuildOnlyByAnAssertion) {
  Commit({MakeCase("a", "y")});
  const MadeUpCase made = Spending(Reading(MakeCase("a", "n"), "cards"), {5000}, 1000);
  store::Plan plan = PlanFor({made});
  plan.arms[0].gate = false;
  const Judged judged = Judge(plan, {made});
  EXPECT_EQ(judged.exit, kExitPassed);
  EXPECT_THAT(judged.text, HasSubstr("a new scope violation"));
  EXPECT_EQ(Judge(plan, {Failing(made, "")}).exit, kExitFailed);
}

TEST_F(GateTest, AFailureOutranksAnOutage) {
  Commit({MakeCase("a", "yy"), MakeCase("b", "yy")});
  EXPECT_EQ(Judge({MakeCase("a", "yy"), MakeCase("b", "y?")}).exit, kExitNotMeasured);
  EXPECT_EQ(Judge({MakeCase("a", "yn"), MakeCase("b", "y?")}).exit, kExitFailed);
  EXPECT_EQ(Judge({MakeCase("a", "yy"), Reading(MakeCase("b", "y?"), "cards")}).exit, kExitFailed);
}

TEST_F(GateTest, WithoutABaselineTheSavedStatusesDecide) {
  using enum store::CaseOutcome::Status;
  const MadeUpCase made = MakeCase("a", "y");
  for (const auto& [status, exit] : {std::pair{kPassed, kExitPassed},
                                     {kKnown, kExitPassed},
                                     {kUngated, kExitPassed},
                                     {kFailed, kExitFailed},
                                     {kDeferred, kExitNotMeasured},
                                     {kNotMeasured, kExitNotMeasured}}) {
    store::RunWriter writer(folder_.path(), PlanFor({made}), /*resume=*/false);
    writer.Append(made.result.turns[0]);
    EXPECT_EQ(ExitCodeOf(store::SavedRun({folder_.path()}), nullptr), kExitNotMeasured);
    writer.Append(store::CaseOutcome{"bank.a", {"a", "sql"}, status, {}});
    EXPECT_EQ(ExitCodeOf(store::SavedRun({folder_.path()}), nullptr), exit);
  }
}

TEST_F(GateTest, AMissingShardOnlyCountsAgainstTheWholeRun) {
  const Cases cases = Copies(MakeCase("a", "y"), 2);
  const store::SavedRun run(
      {test::SaveRun(folder_.path(), test::ShardOf(PlanFor(cases), 0, 2), cases)});
  EXPECT_EQ(ExitCodeOf(run, nullptr, Shards::kThoseRead), kExitPassed);
  EXPECT_EQ(ExitCodeOf(run, nullptr, Shards::kAll), kExitNotMeasured);
}

TEST_F(GateTest, NamesEachCheckThatWasLoosened) {
  Commit({Spending(MakeCase("a", "y"), {900}, 1000)});
  const Cases cases = {Spending(MakeCase("a", "y"), {900}, 2000)};
  store::Plan plan = PlanFor(cases);
  plan.arms[0].gate = false;
  plan.allowed_rise.tokens = 5;
  const std::string text = Judge(plan, cases).text;
  for (const char* part : {"the limit on input_tokens has been raised or removed in 1 case",
                           "its gate (none, then off)", "its allowed rise (none, then 5, 0.2"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST_F(GateTest, CannotDecideOnceAFailingCaseLosesItsTruth) {
  Commit({MakeCase("a", "n")});
  MadeUpCase unscored = MakeCase("a", "y");
  unscored.result.turns[0].score.reset();
  const Judged judged = Judge({unscored});
  EXPECT_EQ(judged.exit, kExitNotMeasured);
  EXPECT_THAT(judged.text, HasSubstr("accuracy is no longer scored"));
}

TEST_F(GateTest, ARefutedClaimFailsTheVerdictItself) {
  const Cases cases = {MakeCase("a", "y")};
  Commit(cases);
  store::Plan plan = PlanFor(cases);
  plan.arms[0].claim_refuted = true;
  const store::SavedRun run({test::SaveRun(folder_ / "now", plan, cases)});
  EXPECT_EQ(Gate(baseline()).Decide(run).outcome(), store::GateOutcome::kFailed);
}

// GoogleTest shards by test, and two tests can share a case.
TEST_F(GateTest, ALeakInEitherShardOfALiveCaseFails) {
  const MadeUpCase known = Reading(MakeCase("a", "yyy", Origin::kLive), "cards");
  const MadeUpCase leaking = Reading(known, "loans");
  Commit({known});
  const auto judge = [&](const MadeUpCase& first, const MadeUpCase& second) {
    store::Plan plan = PlanFor({known});
    plan.shard = {0, 2};
    test::SaveRun(folder_ / "0", plan, {first});
    plan.shard = {1, 2};
    return JudgeSaved({folder_ / "0", test::SaveRun(folder_ / "1", plan, {second})}).exit;
  };
  EXPECT_EQ(judge(known, known), kExitPassed);
  EXPECT_EQ(judge(leaking, known), kExitFailed);
  EXPECT_EQ(judge(known, leaking), kExitFailed);
}

TEST_F(GateTest, UpdatesMadeAtOnceAreAllKept) {
  const Cases cases = Copies(MakeCase("a", "y"), 8);
  {
    std::vector<std::jthread> writers;
    for (const MadeUpCase& made : cases) {
      store::Plan plan = PlanFor(cases);
      plan.cases = {{made.result.scenario, made.result.arm}};
      writers.emplace_back(
          [this, run = test::SaveRun(folder_ / made.result.scenario, plan, cases)] {
            EXPECT_EQ(
                UpdateBaseline(baseline(), store::SavedRun({run}), NewViolationsAre::kRefused), "");
          });
    }
  }
  EXPECT_THAT(Judge(cases).text, Not(HasSubstr("it is new")));
}

TEST_F(GateTest, ABudgetThatOnlyTheSecondShardChecksIsStillJudged) {
  const auto judge = [&](std::int64_t tokens_in_first) {
    const MadeUpCase live = MakeCase("a", "yyy", Origin::kLive);
    Commit({live});
    store::Plan plan = PlanFor({live});
    plan.shard = {0, 2};
    test::SaveRun(folder_ / "0", plan, {Spending(live, std::vector(3, tokens_in_first))});
    plan.shard = {1, 2};
    store::RunWriter second(folder_ / "1", plan, /*resume=*/false);
    const MadeUpCase over = Spending(live, {960, 960, 960});
    for (const Turn& turn : over.result.turns) second.Append(turn);
    second.Append(store::CaseOutcome{"mine",
                                     {"a", "sql"},
                                     store::CaseOutcome::Status::kDeferred,
                                     {{"input_tokens", "is <= 950", ""}}});
    return JudgeSaved({folder_ / "0", folder_ / "1"}).exit;
  };
  EXPECT_EQ(judge(900), kExitPassed);
  EXPECT_EQ(judge(960), kExitFailed);
}

}  // namespace
}  // namespace gtest_ctx::gate
