#include "gtest_ctx/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/text.h"
#include "main/built_in_arms.h"
#include "main/test_program.h"
#include "plugin/listener.h"

namespace gtest_ctx {
namespace {

// GoogleTest evaluates parameters where an exception would abort the program without a word.
template <typename Make>
CaseList OrExit(const Make& make) {
  try {
    return make();
  } catch (const std::exception&) {
    std::exit(plugin::ReportException());
  }
}

// A relative path starts at the source file, or failing that at the working directory.
std::filesystem::path FindSuite(const std::string& suite, const Location& caller) {
  if (suite.empty()) return {};
  const std::filesystem::path beside = std::filesystem::path(caller.file).parent_path() / suite;
  std::error_code ignored;
  const bool only_here =
      !std::filesystem::exists(beside, ignored) && std::filesystem::exists(suite, ignored);
  return only_here ? std::filesystem::path(suite) : beside;
}

bool IsBuiltIn(const Arm& arm) {
  const std::optional<Arm> namesake = program::BuiltInArm({.name = arm.name, .kind = arm.name});
  if (!namesake || namesake->equip.target_type() != arm.equip.target_type()) return false;
  using Function = Toolbox (*)(const ArmContext&);
  const auto* function = arm.equip.target<Function>();
  return function == nullptr || *function == *namesake->equip.target<Function>();
}

std::vector<std::string> ArmsToEnrol(plugin::Roster& roster, const std::vector<Arm>& arms,
                                     const Location& where) {
  std::vector<std::string> names;
  for (const Arm& arm : arms) {
    roster.DeclareArm(arm.name, IsBuiltIn(arm) ? Location{} : where);
    roster.AddArm(arm);
    if (std::ranges::count(names, arm.name) > 0) {
      throw BadInput(fmt::format("two arms are named '{}'; rename one", Excerpt(arm.name)));
    }
    names.push_back(arm.name);
  }
  if (!names.empty()) return names;
  for (const ArmEntry& entry : roster.suite().arms) {
    if (entry.where.file.empty()) continue;  // Another list's, from C++.
    if (!roster.HasArm(entry.name)) throw BadInput(entry.where, program::NoSuchKind(entry));
    names.push_back(entry.name);
  }
  return names;
}

}  // namespace

CaseList Cases(const std::string& suite, const std::vector<Arm>& arms,
               const std::vector<Scenario>& scenarios, const char* file, int line) {
  return OrExit([&] {
    const Location where{file, line};
    plugin::Roster& roster = program::RosterFor(FindSuite(suite, where));
    const std::vector<std::string> names = ArmsToEnrol(roster, arms, where);
    roster.AddScenarios(scenarios, where);

    std::vector<Case> cases;
    for (const Scenario& scenario : roster.suite().scenarios) {
      const bool in_file = roster.IsFromFile(scenario);
      if (!in_file && std::ranges::count(scenarios, scenario.id, &Scenario::id) == 0) continue;
      for (const std::string& arm : names) cases.push_back(roster.Enrol(scenario, arm));
    }
    if (cases.empty())
      throw BadInput(where, "there are no cases: that takes a scenario and an arm");
    return CaseList(std::move(cases), where);
  });
}

CaseList CaseList::Only(const std::vector<std::string>& scenario_ids) const {
  return OrExit([&] {
    for (const std::string& id : scenario_ids) {
      if (std::ranges::count(cases_, id, &Case::scenario) > 0) continue;
      throw BadInput(where_, fmt::format("there is no scenario '{}'", Excerpt(id)));
    }
    CaseList kept = *this;
    std::erase_if(kept.cases_, [&](const Case& it) {
      return std::ranges::count(scenario_ids, it.scenario) == 0;
    });
    return kept;
  });
}

CaseList CaseList::Tagged(const std::string& tag) const {
  return OrExit([&] {
    CaseList kept = *this;
    std::erase_if(kept.cases_,
                  [&](const Case& it) { return std::ranges::count(it.tags, tag) == 0; });
    if (kept.cases_.empty()) {
      throw BadInput(where_, fmt::format("no scenario is tagged '{}'", Excerpt(tag)));
    }
    return kept;
  });
}

CaseList::operator testing::internal::ParamGenerator<Case>() const {
  return testing::ValuesIn(cases_);
}

}  // namespace gtest_ctx
