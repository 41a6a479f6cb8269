// All that a test file needs. Start with scenario_test.h and matchers.h.
#ifndef GTEST_CTX_GTEST_CTX_H_
#define GTEST_CTX_GTEST_CTX_H_

#include "gtest_ctx/arms.h"
#include "gtest_ctx/cases.h"
#include "gtest_ctx/matchers.h"
#include "gtest_ctx/scenario_test.h"

#endif  // GTEST_CTX_GTEST_CTX_H_
