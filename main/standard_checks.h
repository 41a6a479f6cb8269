#ifndef GTEST_CTX_MAIN_STANDARD_CHECKS_H_
#define GTEST_CTX_MAIN_STANDARD_CHECKS_H_

#include <optional>
#include <vector>

#include "gtest_ctx/checks.h"

namespace gtest_ctx::program {

// Accuracy where there is a truth and an ending where there is none, scope where there is
// one, and each budget that is set. Returns those that failed, or nothing when none applies.
std::optional<std::vector<CheckOutcome>> StandardChecks(const Result& result);

}  // namespace gtest_ctx::program

#endif  // GTEST_CTX_MAIN_STANDARD_CHECKS_H_
