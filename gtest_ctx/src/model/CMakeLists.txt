gtest_ctx_module(model
  USES input types)
