gtest_ctx_module(db
  USES input sql types)
