gtest_ctx_module(sql
  USES base)
