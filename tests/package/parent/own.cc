#include "gtest/gtest.h"
#include "gtest_ctx/suite.h"

TEST(Parent, CallsTheLibrary) {
  EXPECT_THROW(gtest_ctx::LoadSuite("missing.yaml"), gtest_ctx::BadInput);
}
