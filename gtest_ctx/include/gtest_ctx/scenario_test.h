// Scenarios as parameterised GoogleTest cases.
//
//   class Bank : public gtest_ctx::ScenarioTest {};
//
//   TEST_P(Bank, Answers) { EXPECT_THAT(Ask(), IsAccurate()); }
//
//   INSTANTIATE_TEST_SUITE_P(Suite, Bank, Cases("suite.yaml", {Governed(), Sql()}), CaseName());
#ifndef GTEST_CTX_SCENARIO_TEST_H_
#define GTEST_CTX_SCENARIO_TEST_H_

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "gtest_ctx/result.h"

namespace gtest_ctx {

// A scenario under an arm. Tests of the same case share its turns.
struct Case {
  std::string scenario;
  std::string arm;
  std::vector<std::string> tags = {};  // The scenario's.
};

void PrintTo(const Case& test_case, std::ostream* out);

// Names a test SCENARIO__ARM.
struct CaseName {
  std::string operator()(const testing::TestParamInfo<Case>& info) const;
};

// The body runs only when every turn of the case was measured. Its failures are held until it ends,
// when a baseline may excuse those of named checks.
class ScenarioTest : public testing::TestWithParam<Case> {
 protected:
  ScenarioTest();
  ~ScenarioTest() override;

  // This case's turns, one per repeat and question. REQUIRES: the test's body is running.
  const Result& Ask() const;

  // A fixture of your own prepares in its constructor instead.
  void SetUp() final;
  void TearDown() final;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_SCENARIO_TEST_H_
