// Runs one scenario outside any suite run, as a unit test of an arm or a matcher needs.
#ifndef GTEST_CTX_EVALUATE_H_
#define GTEST_CTX_EVALUATE_H_

#include "gtest_ctx/arm.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/result.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx {

// Opens the suite's database and puts the scenario to `model` once for each of the suite's repeats,
// with the real runner, tools, judge and scorers. `model` never grades: only a grader that the
// suite names does. Saves nothing. Throws BadInput and Outage.
//
//   const Result result = Evaluate(LoadSuite("suite.yaml"), scenario, Sql(), mock_model);
Result Evaluate(Suite suite, const Scenario& scenario, const Arm& arm, Model& model);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_EVALUATE_H_
