gtest_ctx_module(store
  USES types)
