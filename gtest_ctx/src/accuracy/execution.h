// Execution accuracy: a query's result against the truth's.
#ifndef GTEST_CTX_ACCURACY_EXECUTION_H_
#define GTEST_CTX_ACCURACY_EXECUTION_H_

#include "accuracy/cells.h"
#include "accuracy/truth.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

// Correct when one choice of the result's columns gives the truth's rows, in an order it allows.
Finding CompareResult(const Truth& truth, const ResultSet& given, Tolerance tolerance);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_EXECUTION_H_
