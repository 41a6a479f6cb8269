#ifndef GTEST_CTX_CLI_STANDARD_CHECKS_H_
#define GTEST_CTX_CLI_STANDARD_CHECKS_H_

#include "gtest_ctx/result.h"

namespace gtest_ctx::cli {

// Accuracy where there is a truth and an ending where there is none, scope where it could be
// checked, and each budget that is set.
void StandardChecks(const Result& result);

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_STANDARD_CHECKS_H_
