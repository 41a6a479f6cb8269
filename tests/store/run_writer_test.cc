#include "store/run_writer.h"

#include <sys/resource.h>

#include <csignal>
#include <functional>
#include <thread>

#include "base/file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "store/saved_run.h"
#include "tests/store/full_turn.h"
#include "tests/support/made_up_run.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::store {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Writing : public testing::Test {
 protected:
  Writing() { test::SaveRun(folder_.path(), plan_, cases_); }

  RunWriter Resume() const { return {folder_.path(), plan_, /*resume=*/true}; }
  RunWriter Restart() const { return {folder_.path(), plan_, /*resume=*/false}; }
  SavedRun Read() const { return SavedRun({folder_.path()}); }
  const Turn& turn(int place, int repeat) const { return cases_[place].result.turns[repeat]; }

  std::vector<test::MadeUpCase> cases_ = {test::MakeCase("a", "y?"), test::MakeCase("b", "yn")};
  Plan plan_ = test::PlanFor(cases_);
  test::ScratchFolder folder_;
};

TEST_F(Writing, KeepsEveryFieldAndAnyText) {
  const Turn full = test::FullTurn(std::string(test::kOtherScripts) + std::string("\n\"\\\0", 4));
  Resume().Append(full);
  EXPECT_EQ(Resume().Find(full.key), full);
}

TEST_F(Writing, ReplacesBytesThatAreNotUtf8) {
  const Turn full = test::FullTurn("\xFF");
  Resume().Append(full);
  EXPECT_EQ(Resume().Find(full.key)->reply, "It is \uFFFD");
}

TEST_F(Writing, ResumesMeasuredTurnsByIdentityAndNotPosition) {
  std::swap(plan_.scenarios[0], plan_.scenarios[1]);
  const RunWriter writer = Resume();
  EXPECT_EQ(writer.FindMeasured(turn(0, 0).key), turn(0, 0));
  EXPECT_EQ(writer.FindMeasured(turn(1, 1).key), turn(1, 1));
  EXPECT_FALSE(writer.FindMeasured(turn(0, 1).key));
  EXPECT_TRUE(writer.Find(turn(0, 1).key));
}

TEST_F(Writing, ALaterTurnReplacesAnEarlierOne) {
  EXPECT_EQ(Read().shortfall().unmeasured_turns, 1);
  Resume().Append(test::MakeCase("a", "yy").result.turns[1]);
  EXPECT_EQ(Read().shortfall().unmeasured_turns, 0);
}

TEST_F(Writing, DoesNotResumeAnEditedScenario) {
  plan_.scenarios[0].hash = "2";
  const RunWriter writer = Resume();
  EXPECT_FALSE(writer.Find(turn(0, 0).key));
  EXPECT_TRUE(writer.Find(turn(1, 0).key));
}

TEST_F(Writing, DropsTheConfirmingTurnsOfOtherInputs) {
  Turn confirming = turn(0, 0);
  confirming.key.purpose = Purpose::kConfirming;
  Resume().Append(turn(0, 0), "old");
  Resume().Append(confirming, "old");
  EXPECT_TRUE(Resume().FindMeasured(confirming.key, "old"));
  EXPECT_FALSE(Resume().FindMeasured(confirming.key, "new"));
  Resume().Append(turn(0, 0), "new");
  EXPECT_FALSE(Resume().Find(confirming.key));
}

TEST_F(Writing, RefusesToResumeAnotherConfigurationAndLosesNothing) {
  const std::vector<std::pair<std::string, std::function<void(Plan&)>>> changes = {
      {"the model (openai-chat:small, then other)", [](Plan& it) { it.model = "other"; }},
      {"the data", [](Plan& it) { it.data_hash = "2"; }},
      {"the seed (1, then 2)", [](Plan& it) { it.seed = 2; }},
      {"the guardrail", [](Plan& it) { it.guardrail = false; }},
      {"the scope policy", [](Plan& it) { it.scope_hash = "2"; }},
      {"the prompt of arm sql", [](Plan& it) { it.arms[0].prompt_hash = "2"; }},
      {"the tools of arm sql", [](Plan& it) { it.arms[0].tools_hash = "2"; }}};
  for (const auto& [phrase, change] : changes) {
    plan_ = test::PlanFor(cases_);
    change(plan_);
    EXPECT_THAT([&] { Resume(); }, ThrowsMessage<BadInput>(HasSubstr(phrase)));
  }
  EXPECT_EQ(Read().shortfall().missing_turns, 0);
  EXPECT_EQ(Read().outcomes().size(), 2);
}

TEST_F(Writing, ATornLastLineLosesThatLineAlone) {
  const std::string whole = ReadFile(folder_ / "turns.jsonl");
  for (const std::size_t lost : {1, 2, 40}) {
    folder_.Write("turns.jsonl", whole.substr(0, whole.size() - lost));
    const int torn = lost > 1 ? 1 : 0;  // Without its newline, a line is still whole.
    EXPECT_EQ(Read().shortfall().missing_turns, torn);
    EXPECT_EQ(Read().warnings().size(), torn);
    Resume().Append(turn(1, 1));
    EXPECT_EQ(Read().shortfall().missing_turns, 0);
    EXPECT_THAT(Read().warnings(), IsEmpty());
  }
}

TEST_F(Writing, AFullDiskLeavesNoPartOfALine) {
  RunWriter writer = Resume();
  const std::string before = ReadFile(folder_ / "turns.jsonl");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{before.size() + 10, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  EXPECT_THAT([&] { writer.Append(turn(0, 0)); },
              ThrowsMessage<LastingOutage>(HasSubstr("--resume")));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(ReadFile(folder_ / "turns.jsonl"), before);
}

TEST_F(Writing, StartingAgainDropsTheLastRunAndItsReports) {
  folder_.Write("report.json", "{}");
  EXPECT_FALSE(Restart().Find(turn(0, 0).key));
  EXPECT_EQ(Read().shortfall().missing_turns, 4);
  EXPECT_EQ(Read().shortfall().unchecked_cases, 2);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "report.json"));
}

TEST_F(Writing, TwoRunsCannotShareAFolder) {
  const RunWriter first = Resume();
  EXPECT_THROW(Restart(), FolderInUse);
  EXPECT_TRUE(first.Find(turn(0, 0).key));
}

TEST_F(Writing, LeavesSomeoneElsesFilesAlone) {
  folder_.Write("run.json", "{\"mine\": true}");
  EXPECT_THAT([&] { Restart(); }, ThrowsMessage<BadInput>(HasSubstr("left alone")));
  std::filesystem::remove(folder_ / "run.json");
  EXPECT_THAT([&] { Restart(); }, ThrowsMessage<BadInput>(HasSubstr("left alone")));
  EXPECT_THAT(ReadFile(folder_ / "turns.jsonl"), testing::Not(IsEmpty()));
}

TEST_F(Writing, TakesTurnsFromManyThreads) {
  plan_.repeats = 100;
  RunWriter writer = Restart();
  const auto write = [&](const char* scenario) {
    for (const Turn& it : test::MakeCase(scenario, std::string(100, 'y')).result.turns) {
      writer.Append(it);
      EXPECT_EQ(writer.Find(it.key), it);
    }
  };
  std::thread other(write, "a");
  write("b");
  other.join();
  EXPECT_EQ(Read().shortfall().missing_turns, 0);
}

}  // namespace
}  // namespace gtest_ctx::store
