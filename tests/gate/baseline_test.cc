#include "gate/baseline.h"

#include "base/file.h"
#include "base/text.h"
#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Key;
using testing::ThrowsMessage;

TEST_F(GateTest, TheBaselineHoldsNoValuesAndDoesNotChurn) {
  Commit(
      {Reading(MakeCase("b", "yn", Origin::kLive), "cards"), MakeCase("a", "yy", Origin::kLive)});
  const std::string recorded = ReadFile(baseline());
  EXPECT_THAT(recorded, Not(HasSubstr("4711")));
  EXPECT_LT(recorded.find("\"a\""), recorded.find("\"b\""));

  Cases replayed = {MakeCase("a", "yy"), Reading(MakeCase("b", "yn"), "cards")};
  replayed[0].result.turns[0].latency = std::chrono::seconds(1);
  store::Plan plan = PlanFor(replayed);
  plan.server = "PostgreSQL 18";
  plan.jobs = 4;
  Commit(plan, replayed);
  EXPECT_EQ(ReadFile(baseline()), recorded);
}

TEST_F(GateTest, AnUpdateKeepsWhatWasFilteredOutAndDropsWhatWasRemoved) {
  Commit({MakeCase("a", "n"), MakeCase("filtered", "n"), MakeCase("removed", "n")});
  const Cases cases = {MakeCase("a", "y"), MakeCase("filtered", "y")};
  store::Plan plan = PlanFor(cases);
  plan.model = "openai-chat:large";
  store::Plan filtered = plan;
  filtered.cases.pop_back();
  Commit(filtered, cases);
  const auto saved = ReadBaseline(baseline()).arms.at("sql").cases;
  ASSERT_THAT(saved, ElementsAre(Key("a"), Key("filtered")));
  EXPECT_EQ(saved.at("a").accuracy, (Tally{1, 1}));
  EXPECT_EQ(saved.at("filtered").accuracy, (Tally{0, 1}));
  EXPECT_THAT(Judge(plan, cases).text, HasSubstr("1 case from an earlier configuration"));
}

TEST_F(GateTest, AnUpdateKeepsAnArmThatWasLeftOutUntilItIsRemoved) {
  Commit({MakeCase("a", "y")});
  MadeUpCase made = MakeCase("a", "y");
  made.result.arm = made.result.turns[0].key.arm = "governed";
  store::Plan plan = PlanFor({made});
  plan.other_arms = {"sql"};
  Commit(plan, {made});
  EXPECT_THAT(ReadBaseline(baseline()).arms, ElementsAre(Key("governed"), Key("sql")));
  EXPECT_THAT(Judge({made}).text, HasSubstr("Arm sql: it has been removed"));
  Commit({made});
  EXPECT_THAT(ReadBaseline(baseline()).arms, ElementsAre(Key("governed")));
}

TEST_F(GateTest, AnUpdateRefusesARunThatIsNotWhole) {
  const Cases cases = Copies(MakeCase("a", "yy"), 2);
  Commit(cases);
  const std::string before = ReadFile(baseline());
  store::Plan longer = PlanFor(cases);
  longer.repeats = 3;
  EXPECT_THROW(Commit({MakeCase("a", "n?")}), Outage);
  EXPECT_THROW(Commit(longer, cases), Outage);
  EXPECT_THROW(Commit(PlanFor(cases), {cases[0]}), Outage);
  EXPECT_THROW(Commit(test::ShardOf(PlanFor(cases), 0, 2), cases), Outage);
  EXPECT_EQ(ReadFile(baseline()), before);
}

TEST_F(GateTest, RefusesAnotherSuitesBaseline) {
  const Cases cases = {MakeCase("a", "y")};
  Commit(cases);
  store::Plan plan = PlanFor(cases);
  plan.suite = "shop";
  EXPECT_THROW(Gate(baseline()).Admit(plan), BadInput);
  EXPECT_THROW(Judge(plan, cases), BadInput);
  EXPECT_THROW(Commit(plan, cases), BadInput);
}

TEST_F(GateTest, ExplainsABadBaselineAndNeverOverwritesIt) {
  const auto open = [&] { const Gate gate(baseline()); };
  EXPECT_THAT(open, ThrowsMessage<BadInput>(HasSubstr("--update-baseline")));
  Commit({MakeCase("a", "y")});
  const std::string good = ReadFile(baseline());
  for (const auto& [from, to, problem] : {
           std::tuple{"  \"suite\"", "<<<<<<< HEAD\n  \"suite\"", "baseline.json:3"},
           {"\"format\": 1", "\"format\": 2", "Upgrade"},
           {"\"correct\": 1", "\"correct\": 2", "a/sql are impossible"},
           {"\"correct\": 1", "\"correct\": \"1\"", "a whole number"},
           {"\"n\": 1", "\"n\": 0", "impossible"},
       }) {
    const std::string bad = ReplaceAll(good, from, to);
    folder_.Write("baseline.json", bad);
    EXPECT_THAT(open,
                ThrowsMessage<BadInput>(AllOf(HasSubstr("baseline.json"), HasSubstr(problem))));
    EXPECT_THROW(Commit({MakeCase("a", "y")}), BadInput);
    EXPECT_EQ(ReadFile(baseline()), bad);
  }
  folder_.Write("baseline.json", "\xEF\xBB\xBF" + ReplaceAll(good, "\n", "\r\n"));
  EXPECT_EQ(ToText(ReadBaseline(baseline())), good);
}

}  // namespace
}  // namespace gtest_ctx::gate
