gtest_ctx_module(gate
  USES stats store)
