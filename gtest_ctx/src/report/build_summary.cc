#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "report/arm_tally.h"
#include "report/failure_tally.h"
#include "report/inference.h"
#include "report/summary.h"

namespace gtest_ctx::report {
namespace {

// Gives each scenario its row. Compared runs share one only where they define it alike.
class ScenarioRows {
 public:
  ScenarioRows(std::vector<ScenarioSummary>& rows, std::size_t arms) : rows_(rows), arms_(arms) {}

  std::size_t Of(const store::PlannedScenario& scenario, const std::string& label) {
    const auto [entry, is_new] = indices_.try_emplace({scenario.id, scenario.hash}, rows_.size());
    if (is_new) {
      const bool is_variant = !ids_.insert(scenario.id).second;
      rows_.push_back({is_variant ? scenario.id + " (" + label + ")" : scenario.id, &scenario,
                       std::vector<std::optional<CaseSummary>>(arms_)});
    }
    return entry->second;
  }

 private:
  std::vector<ScenarioSummary>& rows_;
  std::size_t arms_;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> indices_;
  std::set<std::string_view> ids_;
};

std::set<store::CaseKey> RegressedCases(const gate::Decision* decision) {
  std::set<store::CaseKey> cases;
  if (decision == nullptr) return cases;
  for (const gate::Finding& finding : decision->findings) {
    if (finding.fails) cases.insert({finding.scenario, finding.arm});
  }
  return cases;
}

void CountOrigins(const store::SavedCase& saved, RunSummary& run) {
  if (saved.arm.is_external) return;
  for (const std::span<const Turn> turns : {saved.measuring, saved.confirming}) {
    for (const Turn& turn : turns) {
      for (const ModelCall& call : turn.model_calls) ++run.calls[call.origin];
    }
  }
}

void AddRun(const LabelledRun& input, ScenarioRows& rows, FailureTally& failures,
            Summary& summary) {
  const store::Plan& plan = input.run->plan();
  RunSummary run{.label = input.label, .saved = input.run};
  std::vector<ArmTally> tallies;
  for (const store::PlannedArm& arm : plan.arms) {
    tallies.emplace_back(input.label.empty() ? arm.name : input.label + "/" + arm.name,
                         summary.runs.size(), arm, plan);
  }
  const std::set<store::CaseKey> regressed = RegressedCases(summary.decision);
  input.run->ForEachCase([&](const store::SavedCase& saved) {
    const std::size_t row = rows.Of(saved.scenario, input.label);
    const auto arm = static_cast<std::size_t>(&saved.arm - plan.arms.data());
    CaseSummary figures = tallies[arm].Add(saved, row);
    const store::CaseKey key{saved.scenario.id, saved.arm.name};
    figures.regressed = regressed.contains(key);
    figures.is_excused = figures.outcome == Outcome::kFailed && !figures.regressed &&
                         summary.decision != nullptr && summary.decision->excused.contains(key);
    failures.Add(saved, figures, row, summary.arms.size() + arm);
    summary.scenarios[row].cases[summary.arms.size() + arm] = std::move(figures);
    CountOrigins(saved, run);
  });
  for (ArmTally& tally : tallies) summary.arms.push_back(std::move(tally).Finish());
  summary.runs.push_back(std::move(run));
}

}  // namespace

Summary Summarize(std::span<const LabelledRun> runs, const gate::Decision* decision,
                  const RunExit& exit) {
  Summary summary{.decision = decision, .exit = exit};
  std::size_t arms = 0;
  for (const LabelledRun& input : runs) arms += input.run->plan().arms.size();
  ScenarioRows rows(summary.scenarios, arms);
  FailureTally failures(decision);
  for (const LabelledRun& input : runs) AddRun(input, rows, failures, summary);
  std::move(failures).Finish(summary);
  Infer(summary);
  return summary;
}

}  // namespace gtest_ctx::report
