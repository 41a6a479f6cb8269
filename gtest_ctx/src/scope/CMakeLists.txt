gtest_ctx_module(scope
  USES sql types)
