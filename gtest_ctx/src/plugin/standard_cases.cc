#include "plugin/standard_cases.h"

#include <algorithm>

#include "suite/case_name.h"

namespace gtest_ctx::plugin {

void StandardCase::TestBody() {
  std::optional<std::vector<CheckOutcome>> failed = checks_(Ask());
  if (!failed)
    GTEST_SKIP() << "There is nothing to check. Give the scenario a 'truth', or the suite a "
                    "'scope' or a 'budget'.";
  failures_ = *std::move(failed);
}

void RegisterStandardCases(Roster& roster, const std::vector<std::string>& arms, Checks checks) {
  const Suite& suite = roster.suite();
  if (suite.scenarios.empty()) {
    throw BadInput({suite.file.string()},
                   "has no scenarios; add 'scenarios:' with an id, an ask and a truth for each");
  }
  if (suite.arms.empty()) {
    throw BadInput({suite.file.string()}, "has no arms; add 'arms: [governed, sql]'");
  }
  const std::string suite_name = suite::CaseName(suite.name);
  for (const Scenario& scenario : suite.scenarios) {
    for (const ArmEntry& arm : suite.arms) {
      const std::string name = testing::PrintToString(roster.Enrol(scenario, arm.name));
      if (!arms.empty() && std::ranges::count(arms, arm.name) == 0) continue;
      testing::RegisterTest(suite_name.c_str(), name.c_str(), nullptr, name.c_str(),
                            scenario.where.file.c_str(), scenario.where.line,
                            [checks] { return new StandardCase(checks); });
    }
  }
  roster.EnrolledArms(arms);  // Refuses a name that is none of theirs.
}

}  // namespace gtest_ctx::plugin
