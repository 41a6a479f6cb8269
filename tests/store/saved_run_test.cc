#include "store/saved_run.h"

#include "base/file.h"
#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "store/runs.h"
#include "tests/support/made_up_run.h"
#include "tests/support/saved_forms.h"
#include "tests/support/saved_turns.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::store {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Merging : public testing::Test {
 protected:
  std::filesystem::path Save(const std::string& name, const Plan& plan) const {
    return test::SaveRun(folder_ / name, plan, cases_);
  }
  std::filesystem::path SaveShard(int index, int total) const {
    return Save("shard" + std::to_string(index), test::ShardOf(plan_, index, total));
  }
  static std::string Problem(const std::vector<std::filesystem::path>& folders) {
    return test::ProblemIn([&] { const SavedRun run(folders); });
  }

  std::vector<test::MadeUpCase> cases_ = {test::MakeCase("c", "yy"), test::MakeCase("a", "yn"),
                                          test::MakeCase("b", "nn")};
  Plan plan_ = test::PlanFor(cases_);
  test::ScratchFolder folder_;
};

TEST_F(Merging, ShardsInAnyOrderReadAsTheWholeRunEvenIfOneIsEmpty) {
  const SavedRun whole({Save("whole", plan_)});
  const SavedRun merged({SaveShard(2, 4), SaveShard(3, 4), SaveShard(0, 4), SaveShard(1, 4)});
  EXPECT_EQ(merged.plan().cases, whole.plan().cases);
  EXPECT_EQ(test::SavedTurns(merged), test::SavedTurns(whole));
  EXPECT_FALSE(merged.shortfall().any());
  std::vector<std::string> visited;
  merged.ForEachCase([&](const SavedCase& it) {
    EXPECT_EQ(it.measuring.size(), 2);
    visited.push_back(it.scenario.id + ':' + it.outcomes.front().test);
  });
  EXPECT_THAT(visited, ElementsAre("c:bank.c", "a:bank.a", "b:bank.b"));
}

TEST_F(Merging, NamesMissingShards) {
  EXPECT_THAT(SavedRun({SaveShard(1, 3)}).missing_shards(), ElementsAre(0, 2));
}

TEST_F(Merging, NamesADuplicatedShard) {
  EXPECT_THAT(Problem({SaveShard(0, 2), Save("copy", test::ShardOf(plan_, 0, 2))}),
              AllOf(HasSubstr("copy"), HasSubstr("shard 0 of 2 is duplicated")));
  EXPECT_THAT(Problem({Save("one", plan_), Save("two", plan_)}), HasSubstr("--compare"));
}

TEST_F(Merging, NamesAMismatchedShard) {
  const std::filesystem::path first = SaveShard(0, 2);
  EXPECT_THAT(Problem({first, SaveShard(1, 3)}), HasSubstr("number of shards (2, then 3)"));
  plan_.scenarios[0].hash = "2";
  plan_.model = "other";
  EXPECT_THAT(Problem({first, SaveShard(1, 2)}),
              AllOf(HasSubstr("shard1"), HasSubstr("the scenarios"), HasSubstr("the model")));
}

TEST_F(Merging, ShardsWithOtherBudgetsDoNotMatch) {
  const std::filesystem::path first = SaveShard(0, 2);
  plan_.scenarios[0].budget.rows = 5;
  EXPECT_THAT(Problem({first, SaveShard(1, 2)}), HasSubstr("the budgets"));
}

// GoogleTest shards by test, so two tests of one case can each run it.
TEST_F(Merging, ACaseInTwoShardsCountsOnceAndKeepsBothOutcomes) {
  Plan second = plan_;
  second.shard = {1, 2};
  const SavedRun merged({SaveShard(0, 2), Save("second", second)});
  EXPECT_EQ(test::SavedTurns(merged).size(), 6);
  EXPECT_EQ(merged.outcomes().size(), 5);
  EXPECT_THAT(merged.plan().warnings, ElementsAre(HasSubstr("2 cases ran in more than one shard")));
}

TEST_F(Merging, TellsRunsApart) {
  const auto small = Save("small", plan_);
  const auto again = Save("again", plan_);
  plan_.model = "large";
  const auto large = Save("large", plan_);
  const auto first = SaveShard(0, 2);
  const auto second = SaveShard(1, 2);
  EXPECT_TRUE(AreDifferentRuns({small, large}));
  EXPECT_FALSE(AreDifferentRuns({small, again}));
  EXPECT_FALSE(AreDifferentRuns({small, first}));
  EXPECT_THAT(GroupIntoRuns({first, small, again, second}),
              ElementsAre(ElementsAre(first, second), ElementsAre(small), ElementsAre(again)));
  EXPECT_THROW(GroupIntoRuns({small, small / "."}), BadInput);
}

TEST_F(Merging, ExplainsAFolderThatHoldsNoRunOrANewerOne) {
  EXPECT_THAT(Problem({folder_ / "nowhere"}), HasSubstr("has no run.json"));
  const std::filesystem::path run = Save("run", plan_);
  const std::string turns = ReadFile(run / "turns.jsonl");
  folder_.Write("run/turns.jsonl", ReplaceAll(turns, "\"format\":1", "\"format\":2"));
  EXPECT_THAT(Problem({run}), AllOf(HasSubstr("turns.jsonl:1"), HasSubstr("Upgrade")));
}

TEST_F(Merging, ReadsFilesThatACheckoutGaveWindowsLineEnds) {
  const std::filesystem::path run = Save("run", plan_);
  const std::vector<Turn> turns = test::SavedTurns(SavedRun({run}));
  for (const std::string name : {"run/run.json", "run/turns.jsonl", "run/cases.jsonl"}) {
    folder_.Write(name, "\xEF\xBB\xBF" + ReplaceAll(ReadFile(folder_ / name), "\n", "\r\n"));
  }
  EXPECT_EQ(test::SavedTurns(SavedRun({run})), turns);
  EXPECT_FALSE(SavedRun({run}).shortfall().any());
}

}  // namespace
}  // namespace gtest_ctx::store
