#include "gate/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace gtest_ctx::gate {
namespace {

// "model (a, then b)", "prompt"
std::vector<std::string> SettingsThatDiffer(Configuration before, Configuration now) {
  constexpr std::array kHashed = {"data",   "model_options", "options",          "prices",
                                  "prompt", "scope_policy",  "session_settings", "tools"};
  for (const auto& [name, value] : before) now.try_emplace(name, "none");
  std::vector<std::string> phrases;
  for (const auto& [name, value] : now) {
    const std::string& old = before.try_emplace(name, "none").first->second;
    if (old == value) continue;
    phrases.push_back(ReplaceAll(name, "_", " "));
    if (std::ranges::count(kHashed, name) == 0) {
      phrases.back() += fmt::format(" ({}, then {})", Excerpt(old), Excerpt(value));
    }
  }
  return phrases;
}

}  // namespace

bool DeclaresArm(const store::Plan& plan, const std::string& arm) {
  return std::ranges::count(plan.arms, arm, &store::PlannedArm::name) > 0 ||
         std::ranges::count(plan.other_arms, arm) > 0;
}

void NoteRemoved(const Baseline& baseline, const store::Plan& plan, Decision& decision) {
  std::set<std::string_view> declared;
  for (const store::PlannedScenario& scenario : plan.scenarios) declared.insert(scenario.id);
  const auto note = [&](const std::string& arm, const std::string& scenario) {
    decision.findings.push_back(
        {Finding::Kind::kRemoved, arm, scenario,
         Printable((scenario.empty() ? "Arm " : scenario + '/') + arm +
                   ": it has been removed from the suite since the baseline.")});
  };
  for (const auto& [name, arm] : baseline.arms) {
    if (!DeclaresArm(plan, name)) {
      note(name, "");
      continue;
    }
    for (const auto& [scenario, record] : arm.cases) {
      if (!declared.contains(scenario)) note(name, scenario);
    }
  }
}

void NoteConfiguration(const Baseline& baseline, const store::Plan& plan, Decision& decision) {
  std::map<std::string, std::vector<std::string>> arms_by_difference;
  std::size_t compared = 0;
  for (const store::PlannedArm& arm : plan.arms) {
    const auto earlier = baseline.arms.find(arm.name);
    if (earlier == baseline.arms.end()) continue;
    ++compared;
    for (const std::string& difference :
         SettingsThatDiffer(earlier->second.configuration, ConfigurationOf(plan, arm))) {
      arms_by_difference[difference].push_back(arm.name);
    }
  }
  for (const auto& [difference, arms] : arms_by_difference) {
    const auto note = [&, what = difference](const std::string& arm, const std::string& subject) {
      decision.findings.push_back(
          {Finding::Kind::kConfiguration, arm, "",
           Printable(fmt::format("{} differs from the baseline in its {}.", subject, what))});
    };
    if (arms.size() == compared && compared == plan.arms.size()) {
      note("", "This run");
    } else {
      for (const std::string& arm : arms) note(arm, "Arm " + arm);
    }
  }
}

}  // namespace gtest_ctx::gate
