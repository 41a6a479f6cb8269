#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

void AddRunLimits(const RunSummary& run, std::vector<std::string>& items) {
  const store::Plan& plan = run.plan();
  const auto add = [&](const std::string& sentence) {
    items.push_back(WithRunLabel(run, sentence));
  };
  if (run.is_scripted()) {
    add("Any model: a script stood in for it, so this run tests the tools and the checks.");
  } else if (run.calls[Origin::kReplay] > 0 && run.calls[Origin::kLive] == 0) {
    add("The model today: a replay shows what it did when it was recorded.");
  }
  if (!plan.prices) add("Cost: the suite gives no prices.");
  if (!plan.has_scope) add("Scope: the suite has no policy.");
  if (plan.repeats < 2) add("Variation between repeats: each question was asked once.");
  if (!plan.other_arms.empty()) add(fmt::format("Arms left out: {}.", Listed(plan.other_arms)));
  if (plan.redacted)
    add("Row values and replies were checked, but are left out of what was saved.");
}

void AddArmLimits(const ArmSummary& arm, std::vector<std::string>& items) {
  for (const auto& [reason, count] : arm.outages.counts) {
    items.push_back(fmt::format("{} of {}, scored neither right nor wrong: {}",
                                Counted(count, "turn"), arm.name, WithFullStop(reason)));
  }
  if (arm.planned->gateway == Origin::kReplay) {
    items.push_back(fmt::format(
        "The model of {} today: a replay shows what it did when it was recorded.", arm.name));
  }
}

bool WasMeasured(const ScenarioSummary& scenario) {
  return std::ranges::any_of(scenario.cases,
                             [](const auto& it) { return it && it->measured.turns > 0; });
}

std::vector<std::string> UnscoredScenarios(const Summary& summary) {
  std::vector<std::string> names;
  for (const ScenarioSummary& scenario : summary.scenarios) {
    const auto any = [&](const auto& holds) {
      return std::ranges::any_of(scenario.cases, [&](const auto& it) { return it && holds(*it); });
    };
    if (any([](const CaseSummary& it) { return it.measured.turns > 0 && !it.gap; }) &&
        !any([](const CaseSummary& it) { return it.correct.of > 0 || it.has_undecided_turn; })) {
      names.push_back(scenario.name);
    }
  }
  return names;
}

}  // namespace

void WriteLimits(const Summary& summary, SectionWriter& out) {
  std::vector<std::string> items;
  for (const ArmSummary& arm : summary.arms) AddArmLimits(arm, items);
  for (const RunSummary& run : summary.runs) AddRunLimits(run, items);
  if (const auto unscored = UnscoredScenarios(summary); !unscored.empty()) {
    items.push_back(fmt::format("Accuracy where there is no truth: {}.", Listed(unscored)));
  }
  if (summary.decision == nullptr && summary.runs.size() == 1 && !summary.runs[0].plan().gate) {
    items.push_back("Regressions: this run was not compared with a baseline.");
  }
  items.push_back(fmt::format(
      "Other questions: the figures rest on {}, and the intervals hold for questions like those.",
      Counted(std::ranges::count_if(summary.scenarios, WasMeasured), "scenario")));
  items.push_back(
      "Scale: larger tables, more tools, longer conversations or many callers at once.");
  items.push_back("How the figures would carry to another model, prompt or database engine.");
  out.Bullets(std::move(items));
}

}  // namespace gtest_ctx::report
