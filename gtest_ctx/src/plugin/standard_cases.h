// The cases that a suite gets with no C++: one test for each scenario under each arm.
#ifndef GTEST_CTX_PLUGIN_STANDARD_CASES_H_
#define GTEST_CTX_PLUGIN_STANDARD_CASES_H_

#include <string>
#include <vector>

#include "gtest_ctx/result.h"
#include "gtest_ctx/scenario_test.h"
#include "plugin/roster.h"

namespace gtest_ctx::plugin {

using Checks = void (*)(const Result& result);

// Its failures point at the scenario, since its assertions are not the user's.
class StandardCase : public ScenarioTest {
 public:
  explicit StandardCase(Checks checks) : checks_(checks) {}

 private:
  void TestBody() override { checks_(Ask()); }

  const Checks checks_;
};

// Registers them as SUITE.SCENARIO/ARM. `arms` is empty for all of the suite's.
void RegisterStandardCases(Roster& roster, const std::vector<std::string>& arms, Checks checks);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_STANDARD_CASES_H_
