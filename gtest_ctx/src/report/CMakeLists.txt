gtest_ctx_module(report
  USES gate sql)
