// The suite that this process runs, with the scenarios and arms that C++ has added to it.
#ifndef GTEST_CTX_PLUGIN_ROSTER_H_
#define GTEST_CTX_PLUGIN_ROSTER_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "gtest_ctx/arm.h"
#include "gtest_ctx/scenario_test.h"
#include "gtest_ctx/suite.h"
#include "store/plan.h"

namespace gtest_ctx::plugin {

class Roster {
 public:
  explicit Roster(Suite suite) : suite_(std::move(suite)), in_file_(std::ssize(suite_.scenarios)) {}

  const Suite& suite() const { return suite_; }

  // Stands behind the suite's entry of that name, which is added if there is none.
  void AddArm(Arm arm);
  // Arms cannot be compared, so this throws BadInput when two places use one name. `where` is
  // empty for a built-in arm.
  void DeclareArm(const std::string& name, const Location& where);
  bool HasArm(const std::string& name) const { return arms_.contains(name); }

  // GoogleTest evaluates a list of cases once for each TEST_P, so the same scenario adds nothing.
  // Throws BadInput for an id that is taken or a scenario that asks nothing.
  void AddScenarios(std::vector<Scenario> scenarios, const Location& where);

  // REQUIRES: `scenario` is an element of suite().scenarios.
  bool IsFromFile(const Scenario& scenario) const {
    return &scenario - suite_.scenarios.data() < in_file_;
  }

  // Notes that a test may take this case as its parameter.
  Case Enrol(const Scenario& scenario, const std::string& arm);

  // Null for a test that is no scenario's.
  const store::CaseKey* CaseOf(const testing::TestInfo& test) const;

  // The arms that have cases, in the suite's order; with `names`, only those. Throws BadInput for
  // a name that is not among them.
  std::vector<Arm> EnrolledArms(const std::vector<std::string>& names) const;

 private:
  Suite suite_;
  const std::ptrdiff_t in_file_;  // The file's scenarios come first.
  std::map<std::string, Arm> arms_;
  std::map<std::string, Location> declared_arms_;
  std::set<std::string> enrolled_arms_;
  std::map<std::string, store::CaseKey> cases_;  // By printed parameter: all a TestInfo shows.
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_ROSTER_H_
