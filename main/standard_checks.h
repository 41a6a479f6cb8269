#ifndef GTEST_CTX_MAIN_STANDARD_CHECKS_H_
#define GTEST_CTX_MAIN_STANDARD_CHECKS_H_

#include "gtest_ctx/result.h"

namespace gtest_ctx::program {

// Accuracy where there is a truth and an ending where there is none, scope where it could be
// checked, and each budget that is set.
void StandardChecks(const Result& result);

}  // namespace gtest_ctx::program

#endif  // GTEST_CTX_MAIN_STANDARD_CHECKS_H_
