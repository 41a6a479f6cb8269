// A gate that compared nothing is undecided, and an honest addition is not accused.
#include "tests/gate/fixture.h"

namespace gtest_ctx::gate {
namespace {

Cases UnderArms(const std::vector<std::string>& arms) {
  Cases all;
  for (const std::string& arm : arms) {
    for (MadeUpCase& made : Copies(MakeCase("a", "y"), 3)) {
      made.result.arm = made.result.turns[0].key.arm = arm;
      all.push_back(std::move(made));
    }
  }
  return all;
}

TEST_F(GateTest, ARenamedArmIsUndecidedEvenBesideOneThatIsCompared) {
  Commit(UnderArms({"sql", "ours"}));
  const Judged judged = Judge(UnderArms({"sql", "mine"}));
  EXPECT_EQ(judged.exit, kExitNotMeasured);
  EXPECT_THAT(judged.text, HasSubstr("Arm mine: nothing was compared"));
  EXPECT_EQ(Judge(UnderArms({"sql", "ours", "mine"})).exit, kExitPassed);
  EXPECT_EQ(Judge(UnderArms({"sql"})).exit, kExitPassed);
}

TEST_F(GateTest, EditingEveryScenarioIsUndecidedEvenOneCaseAtATime) {
  const Cases cases = UnderArms({"sql"});
  Commit(cases);
  store::Plan plan = PlanFor(cases);
  plan.scenarios[0].hash = plan.scenarios[1].hash = "2";
  store::Plan alone = plan;
  alone.cases.resize(1);
  EXPECT_EQ(Judge(plan, cases).exit, kExitPassed);
  EXPECT_EQ(Judge(alone, cases).exit, kExitPassed);

  plan.scenarios[2].hash = alone.scenarios[2].hash = "2";
  EXPECT_EQ(Judge(plan, cases).exit, kExitNotMeasured);
  EXPECT_EQ(Judge(alone, cases).exit, kExitNotMeasured);
}

TEST_F(GateTest, OnlyNewCasesAreUndecidedUnlessTheyAreAShard) {
  const Cases cases = UnderArms({"sql"});
  Commit({cases[2]});
  store::Plan plan = PlanFor(cases);
  plan.cases.resize(2);
  EXPECT_THAT(Judge(plan, cases).text, HasSubstr("the baseline has none of these cases"));
  plan.shard = {0, 2};
  EXPECT_EQ(Judge(plan, cases).exit, kExitPassed);
}

TEST_F(GateTest, AnEmptyBaselineDecidesNothing) {
  folder_.Write("baseline.json", R"({"format": 1, "suite": "bank", "arms": {}})");
  EXPECT_EQ(Judge({MakeCase("a", "y")}).exit, kExitNotMeasured);
}

}  // namespace
}  // namespace gtest_ctx::gate
