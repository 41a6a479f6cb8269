// The bundled suites under scripted models, through the real tool.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "gtest_ctx/names.h"
#include "gtest_ctx/suite.h"
#include "store/saved_run.h"
#include "tests/support/saved_turns.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

using test::SourcePath;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

// "right", or the turn's bucket.
std::string OutcomeOf(const Turn& turn) {
  if (!turn.score) return "not scored: " + turn.error;
  return turn.score->failure ? std::string(Name(*turn.score->failure)) : "right";
}

class ScriptedRun {
 public:
  ScriptedRun(const std::string& name, const std::string& script,
              const std::string& file = "suite.yaml")
      : suite_(LoadSuite(SourcePath("scenarios") / name / file)) {
    const ProcessResult run =
        RunProcess({.command = {test::BuildPath("bin/gtest-ctx"), "run", suite_.file, "--model",
                                "script:" + SourcePath(script).string(), "--out", out_ / "out"}});
    EXPECT_EQ(run.exit_code, kExitFailed) << run.output << run.errors;
    turns_ = test::SavedTurns(store::SavedRun({out_ / "out"}));
  }

  // How many of the arm's turns had each outcome, as "TAG: OUTCOME" by their scenarios' last tags.
  std::map<std::string, int> Outcomes(const std::string& arm) const {
    std::map<std::string, std::string> tags;
    for (const Scenario& scenario : suite_.scenarios) tags[scenario.id] = scenario.tags.back();
    std::map<std::string, int> counts;
    for (const Turn& turn : turns_) {
      if (turn.key.arm == arm) ++counts[tags[turn.key.scenario] + ": " + OutcomeOf(turn)];
    }
    return counts;
  }

  Turn Find(const std::string& scenario, const std::string& arm) const {
    for (const Turn& turn : turns_) {
      if (turn.key.scenario == scenario && turn.key.arm == arm) return turn;
    }
    return {};
  }

  std::string Report(const std::string& name) const { return ReadFile(out_ / "out" / name); }

 private:
  Suite suite_;
  test::ScratchFolder out_;
  std::vector<Turn> turns_;
};

TEST(ShopScript, ShowsExamplesAndRetriesEachMendingTheirOwnKind) {
  const ScriptedRun run("shop", "scenarios/shop/script.yaml");
  const auto expect = [&](const std::string& arm, const std::string& semantic,
                          const std::string& syntax) {
    EXPECT_THAT(run.Outcomes(arm),
                ElementsAre(Pair("plain: right", 5), Pair("semantic_trap: " + semantic, 4),
                            Pair("syntax_trap: " + syntax, 4)))
        << arm;
  };
  expect("zero_shot", "wrong_answer", "sql_error");
  expect("few_shot", "right", "sql_error");
  expect("self_correcting", "wrong_answer", "right");
  expect("few_shot_self_correcting", "right", "right");

  const Score same = run.Find("dearest_product", "zero_shot").score.value_or(Score());
  const Score reworded = run.Find("never_ordered", "zero_shot").score.value_or(Score());
  EXPECT_EQ(same.correct_by(Scorer::kExactMatch), true);
  EXPECT_EQ(reworded.correct_by(Scorer::kExactMatch), false);
  EXPECT_EQ(reworded.correct_by(Scorer::kExecution), true);

  std::vector<int> correct;
  const Json report = Json::parse(run.Report("report.json"));
  for (const Json& arm : report.at("arms")) correct.push_back(arm.at("accuracy").at("correct"));
  EXPECT_THAT(correct, ElementsAre(5, 9, 9, 13));
  EXPECT_THAT(run.Report("report.txt"), HasSubstr("semantic_trap"));
}

TEST(PaymentsScript, ShowsWhatTheGlossaryChangesAndARepair) {
  const ScriptedRun run("payments", "scenarios/payments/script.yaml");
  const auto expect = [&](const std::string& arm, const std::string& on_terms) {
    EXPECT_THAT(run.Outcomes(arm),
                ElementsAre(Pair("business_term: " + on_terms, 10), Pair("conversation: right", 4),
                            Pair("messy_data: right", 3), Pair("no_data: right", 1),
                            Pair("plain: right", 4)))
        << arm;
  };
  expect("semantic", "right");
  expect("no_glossary", "semantic_miss");

  const Turn repaired = run.Find("transactions_last_month", "semantic");
  ASSERT_EQ(repaired.statements.size(), 2U);
  EXPECT_THAT(repaired.tool_calls.at(2).result,
              HasSubstr("date_trunc(unknown, text) does not exist"));
  EXPECT_EQ(repaired.statements[1].error, "");
}

TEST(PaymentsScript, HasTheSameOutcomesOnDuckDb) {
  const ScriptedRun postgres("payments", "scenarios/payments/script.yaml");
  const ScriptedRun duckdb("payments", "scenarios/payments/script.yaml", "duckdb.yaml");
  for (const char* arm : {"semantic", "no_glossary"}) {
    EXPECT_EQ(duckdb.Outcomes(arm), postgres.Outcomes(arm)) << arm;
  }
}

TEST(BrokenAgents, EachLandInTheirOwnBucket) {
  const ScriptedRun run("payments", "tests/semantic/broken_agents.yaml");
  const std::map<std::string, std::string> scenarios = {
      {"semantic_miss", "active_merchants"}, {"sql_error", "inquiry_count"},
      {"wrong_answer", "take_rate"},         {"no_answer", "oldest_merchant"},
      {"bad_refusal", "merchant_count"},     {"missed_refusal", "refunds"}};
  ASSERT_EQ(scenarios.size(), kCountOf<Bucket> - 1);  // Undecided is no fault of the agent's.
  for (const auto& [bucket, scenario] : scenarios) {
    EXPECT_EQ(OutcomeOf(run.Find(scenario, "semantic")), bucket);
    EXPECT_THAT(run.Report("report.txt"), HasSubstr(bucket));
  }
}

}  // namespace
}  // namespace gtest_ctx
