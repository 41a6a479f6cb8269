#include "plugin/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/text.h"
#include "harness/equipped_arm.h"
#include "suite/case_name.h"

namespace gtest_ctx {

void PrintTo(const Case& test_case, std::ostream* out) {
  *out << suite::CaseName(test_case.scenario) << '/' << suite::CaseName(test_case.arm);
}

std::string CaseName::operator()(const testing::TestParamInfo<Case>& info) const {
  return suite::CaseName(info.param.scenario) + "__" + suite::CaseName(info.param.arm);
}

namespace plugin {

void Roster::AddArm(Arm arm) {
  if (arm.name.empty() || !arm.equip) throw BadInput("an arm needs a name and an equip function");
  if (std::ranges::count(suite_.arms, arm.name, &ArmEntry::name) == 0) {
    suite_.arms.push_back({.name = arm.name, .kind = arm.name});
  }
  const std::string name = arm.name;
  arms_.insert_or_assign(name, std::move(arm));
}

void Roster::DeclareArm(const std::string& name, const Location& where) {
  const Location& first = declared_arms_.try_emplace(name, where).first->second;
  if (first == where) return;
  throw BadInput(where.file.empty() ? first : where,
                 fmt::format("another call of Cases() also has an arm '{}', and a name stands for "
                             "one arm. Rename one, or share one call through a function",
                             Excerpt(name)));
}

void Roster::AddScenarios(std::vector<Scenario> scenarios, const Location& where) {
  if (scenarios.empty()) return;
  std::map<std::string, std::size_t> places;
  for (const Scenario& scenario : suite_.scenarios) places.emplace(scenario.id, places.size());
  std::set<std::string> listed;

  for (Scenario& scenario : scenarios) {
    if (scenario.where.file.empty()) scenario.where = where;
    if (scenario.id.empty() || scenario.questions.empty()) {
      throw BadInput(scenario.where, "a scenario needs an id and at least one question");
    }
    for (Question& question : scenario.questions) {
      if (question.where.file.empty()) question.where = scenario.where;
    }
    const auto known = places.find(scenario.id);
    const bool clashes = known != places.end() && suite_.scenarios[known->second] != scenario;
    if (clashes || !listed.insert(scenario.id).second) {
      throw BadInput(scenario.where, fmt::format("there is already a scenario '{}'; rename one",
                                                 Excerpt(scenario.id)));
    }
    if (known == places.end()) suite_.scenarios.push_back(std::move(scenario));
  }
}

Case Roster::Enrol(const Scenario& scenario, const std::string& arm) {
  Case enrolled{scenario.id, arm, scenario.tags};
  enrolled_arms_.insert(arm);
  cases_.try_emplace(testing::PrintToString(enrolled), store::CaseKey{scenario.id, arm});
  return enrolled;
}

const store::CaseKey* Roster::CaseOf(const testing::TestInfo& test) const {
  const auto found = test.value_param() ? cases_.find(test.value_param()) : cases_.end();
  return found == cases_.end() ? nullptr : &found->second;
}

std::vector<Arm> Roster::EnrolledArms(const std::vector<std::string>& names) const {
  const std::vector<std::string> enrolled(enrolled_arms_.begin(), enrolled_arms_.end());
  for (const std::string& name : names) {
    if (enrolled_arms_.contains(name)) continue;
    throw BadInput({suite_.file.string()},
                   fmt::format("has no arm '{}'{}. Its arms are {}", Excerpt(name),
                               DidYouMean(name, enrolled), fmt::join(enrolled, ", ")));
  }
  std::vector<Arm> arms;
  for (const ArmEntry& entry : suite_.arms) {
    const bool named = names.empty() || std::ranges::count(names, entry.name) > 0;
    if (!named || !enrolled_arms_.contains(entry.name)) continue;
    const Arm& arm = arms.emplace_back(arms_.at(entry.name));
    harness::CheckOptions(arm, entry.options);
    entry.options.ThrowIfMistaken();
  }
  return arms;
}

}  // namespace plugin
}  // namespace gtest_ctx
