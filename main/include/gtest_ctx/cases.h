// The parameters of a ScenarioTest.
#ifndef GTEST_CTX_CASES_H_
#define GTEST_CTX_CASES_H_

#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "gtest_ctx/arm.h"
#include "gtest_ctx/scenario.h"
#include "gtest_ctx/scenario_test.h"

namespace gtest_ctx {

class CaseList {
 public:
  CaseList(std::vector<Case> cases, Location where)
      : cases_(std::move(cases)), where_(std::move(where)) {}

  // These end the program with exit code 2 for an id or a tag that no scenario has.
  CaseList Only(const std::vector<std::string>& scenario_ids) const;
  CaseList Tagged(const std::string& tag) const;

  // NOLINTNEXTLINE(google-explicit-constructor): INSTANTIATE_TEST_SUITE_P converts implicitly.
  operator testing::internal::ParamGenerator<Case>() const;

 private:
  std::vector<Case> cases_;
  Location where_;
};

// Each of the suite's scenarios, and then each of `scenarios`, under each of `arms`.
//
// `suite` is relative to the calling source file; "" means the one that gtest_ctx_add_suite or
// --ctx_suite names. A program runs one suite. An arm takes its options from the suite's entry of
// the same name, and no `arms` means the suite's own. A mistake ends the program with exit code 2.
CaseList Cases(const std::string& suite = "", const std::vector<Arm>& arms = {},
               const std::vector<Scenario>& scenarios = {}, const char* file = __builtin_FILE(),
               int line = __builtin_LINE());

}  // namespace gtest_ctx

#endif  // GTEST_CTX_CASES_H_
