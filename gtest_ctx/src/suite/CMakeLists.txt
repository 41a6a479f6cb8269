gtest_ctx_module(suite
  USES input types)
