// The cases that a suite gets with no C++: one test for each scenario under each arm.
#ifndef GTEST_CTX_PLUGIN_STANDARD_CASES_H_
#define GTEST_CTX_PLUGIN_STANDARD_CASES_H_

#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/checks.h"
#include "gtest_ctx/scenario_test.h"
#include "plugin/roster.h"

namespace gtest_ctx::plugin {

// Returns the checks that failed, or nothing when there was nothing to check.
using Checks = std::optional<std::vector<CheckOutcome>> (*)(const Result& result);

class StandardCase : public ScenarioTest {
 public:
  explicit StandardCase(Checks checks) : checks_(checks) {}

  const std::vector<CheckOutcome>& failures() const { return failures_; }

 private:
  void TestBody() override;

  const Checks checks_;
  std::vector<CheckOutcome> failures_;
};

// Registers them as SUITE.SCENARIO/ARM. `arms` is empty for all of the suite's.
void RegisterStandardCases(Roster& roster, const std::vector<std::string>& arms, Checks checks);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_STANDARD_CASES_H_
