gtest_ctx_test(db
  SOURCES
    engines_test.cc
  USES db)
