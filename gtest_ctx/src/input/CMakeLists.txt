gtest_ctx_module(input
  USES base)
