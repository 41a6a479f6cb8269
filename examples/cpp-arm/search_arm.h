#ifndef GTEST_CTX_EXAMPLES_CPP_ARM_SEARCH_ARM_H_
#define GTEST_CTX_EXAMPLES_CPP_ARM_SEARCH_ARM_H_

#include "gtest_ctx/arm.h"

// One tool, which finds the caller's orders by a word in the item's name.
gtest_ctx::Arm Search();

#endif  // GTEST_CTX_EXAMPLES_CPP_ARM_SEARCH_ARM_H_
