#include "report/summary.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "types/model_name.h"

namespace gtest_ctx::report {

std::int64_t ScopeCounts::statements() const {
  return std::reduce(verdicts.values.begin(), verdicts.values.end());
}

void Reasons::Add(const std::string& reason) {
  constexpr std::size_t kMaxReasons = 10;
  const std::string sentence = reason.empty() ? "no reason was given" : Abbreviate(reason, 400);
  const bool has_room = counts.size() < kMaxReasons || counts.contains(sentence);
  ++counts[has_room ? sentence : "other reasons"];
}

std::optional<double> ArmSummary::cost_per_case() const {
  if (!spend.cost()) return std::nullopt;
  return *spend.cost() / static_cast<double>(cases_run);
}

std::optional<double> ArmSummary::cost_per_correct() const {
  if (!scored.cost() || accuracy.turns.count == 0) return std::nullopt;
  return *scored.cost() / static_cast<double>(accuracy.turns.count);
}

bool RunSummary::is_scripted() const {
  if (std::ranges::all_of(plan().arms, &store::PlannedArm::is_external)) return false;
  return plan().origin == Origin::kScript || plan().model.starts_with(kScriptPrefix) ||
         calls[Origin::kScript] > 0;
}

bool RunSummary::is_contended() const {
  const bool has_agent = std::ranges::any_of(plan().arms, &store::PlannedArm::is_external);
  return plan().jobs > 1 && (calls[Origin::kLive] > 0 || has_agent);
}

bool RunSummary::is_partial() const {
  return !saved->missing_shards().empty() || saved->shortfall().any() ||
         plan().cases.size() < plan().scenarios.size() * plan().arms.size();
}

std::string RerunCommand(const Summary& summary, const Failure& failure) {
  const std::string& command = summary.PlanOf(summary.arms[failure.arm]).rerun_command;
  if (command.empty() || failure.test.empty()) return "";
  return command + " --gtest_filter=" + ShellQuoted(failure.test);
}

bool AnyPrices(const Summary& summary) {
  return std::ranges::any_of(summary.runs,
                             [](const RunSummary& run) { return run.plan().prices.has_value(); });
}

bool HasUncommonScenarios(const Summary& summary) {
  return std::ranges::any_of(summary.arms, [](const ArmSummary& arm) {
    return arm.common.scenarios != arm.accuracy.scenarios;
  });
}

void GraderUse::Add(const GraderCall& call, const std::optional<store::Calibration>& calibration) {
  ++calls;
  if (call.origin == Origin::kReplay) ++replayed;
  tokens = tokens && call.usage ? std::optional(*tokens + call.usage->total()) : std::nullopt;
  cost = cost && call.cost ? std::optional(*cost + *call.cost) : std::nullopt;
  calibrated = calibrated && calibration && calibration->model == call.model &&
               calibration->options == call.options;
}

Share ArmSummary::scored_by(Scorer scorer) const {
  return by_scorer.contains(scorer) ? by_scorer.at(scorer) : Share{};
}

bool MixesScorers(const ArmSummary& first, const ArmSummary& second) {
  std::set<Scorer> deciding = first.deciding_scorers;
  deciding.insert(second.deciding_scorers.begin(), second.deciding_scorers.end());
  return deciding.size() > 1;
}

bool MixesScorers(const Summary& summary) {
  std::set<Scorer> deciding;
  for (const ArmSummary& arm : summary.arms) {
    deciding.insert(arm.deciding_scorers.begin(), arm.deciding_scorers.end());
  }
  return deciding.size() > 1;
}

int Severity(const ScenarioSummary& scenario) {
  int severity = 0;
  for (const std::optional<CaseSummary>& it : scenario.cases) {
    if (!it) continue;
    if (it->regressed || it->scope.violated()) return 3;
    if (it->outcome == Outcome::kFailed) severity = 2;
    if (it->outcome != Outcome::kPassed || it->correct.count < it->correct.of) {
      severity = std::max(severity, 1);
    }
  }
  return severity;
}

std::vector<std::size_t> ScenariosToShow(const Summary& summary, std::size_t limit) {
  std::vector<std::pair<int, std::size_t>> ranked;
  for (std::size_t i = 0; i < summary.scenarios.size(); ++i) {
    ranked.emplace_back(-Severity(summary.scenarios[i]), i);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(limit, ranked.size()));
  std::vector<std::size_t> shown;
  for (const auto& [rank, index] : ranked) shown.push_back(index);
  std::ranges::sort(shown);
  return shown;
}

}  // namespace gtest_ctx::report
