gtest_ctx_module(stats
  USES base)
