gtest_ctx_module(audit
  USES db scope)
