gtest_ctx_module(accuracy
  USES sql types)
