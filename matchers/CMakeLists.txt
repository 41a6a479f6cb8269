gtest_ctx_module(matchers
  USES types
  LIBRARIES GTest::gmock)
