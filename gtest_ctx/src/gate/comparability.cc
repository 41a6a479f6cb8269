#include "gate/comparability.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gate/accuracy.h"
#include "gate/changes.h"

namespace gtest_ctx::gate {
namespace {

bool Holds(const Baseline& baseline, const store::PlannedScenario& scenario,
           const std::string& arm) {
  const CaseRecord* before = baseline.Find({scenario.id, arm});
  return before != nullptr && before->version == VersionOf(scenario, arm);
}

// Over the whole suite, whatever this run selected.
bool HoldsAnyCase(const Baseline& baseline, const store::Plan& plan, const std::string& arm) {
  return std::ranges::any_of(plan.scenarios, [&](const store::PlannedScenario& scenario) {
    return Holds(baseline, scenario, arm);
  });
}

// CTest may run each case alone, and then a new one is no sign that the baseline is out of date.
bool ComparesAnything(const Baseline& baseline, const store::Plan& plan) {
  std::map<std::string_view, const store::PlannedScenario*> scenarios;
  for (const store::PlannedScenario& scenario : plan.scenarios) scenarios[scenario.id] = &scenario;
  return std::ranges::any_of(plan.arms, [&](const store::PlannedArm& arm) {
    if (!arm.gate) return false;
    if (plan.cases.size() == 1) return HoldsAnyCase(baseline, plan, arm.name);
    return std::ranges::any_of(plan.cases, [&](const store::CaseKey& key) {
      return key.arm == arm.name && Holds(baseline, *scenarios.at(key.scenario), arm.name);
    });
  });
}

// Why none of the arm's cases was compared, or "" when they are simply new.
std::string WhyNotCompared(const Baseline& baseline, const store::Plan& plan,
                           const std::string& arm) {
  if (baseline.arms.contains(arm) && !HoldsAnyCase(baseline, plan, arm)) {
    return "every scenario that the baseline has for it has been edited or removed";
  }
  for (const auto& [name, record] : baseline.arms) {
    if (baseline.arms.contains(arm) || DeclaresArm(plan, name)) continue;
    return fmt::format("it is new, and may be the baseline's arm {} renamed", Excerpt(name));
  }
  return ComparesAnything(baseline, plan) ? "" : "the baseline has none of these cases";
}

}  // namespace

void JudgeComparability(const Baseline& baseline, const store::Plan& plan,
                        const store::PlannedArm& arm, std::span<const Compared> compared,
                        ArmFindings& findings) {
  if (compared.empty() && std::ranges::count(plan.cases, arm.name, &store::CaseKey::arm) > 0) {
    if (const std::string why = WhyNotCompared(baseline, plan, arm.name); !why.empty()) {
      findings.LeaveUndecided(
          "", fmt::format("nothing was compared, since {}; accept this run with --update-baseline",
                          why));
    }
  }
  std::vector<std::string_view> thin;
  for (const Compared& pair : compared) {
    if (pair.now.live && pair.before.repeats < kFewestRepeatsToTrust)
      thin.push_back(pair.now.key.scenario);
  }
  if (thin.empty()) return;
  findings.LeaveUndecided(
      "", fmt::format("the baseline has one repeat of {}, such as {}, which cannot tell a "
                      "regression from noise; {}",
                      Counted(std::ssize(thin), "live case"), thin.front(),
                      plan.recording ? "replay the new recording to gate it"
                                     : "write it with --repeats 5 --update-baseline"));
}

}  // namespace gtest_ctx::gate
