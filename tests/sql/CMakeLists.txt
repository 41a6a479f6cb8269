gtest_ctx_test(sql
  SOURCES
    limits_test.cc
    statement_test.cc
    tokens_test.cc
  USES sql)
