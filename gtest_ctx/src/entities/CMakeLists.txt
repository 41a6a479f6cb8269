gtest_ctx_module(entities
  USES input types)
