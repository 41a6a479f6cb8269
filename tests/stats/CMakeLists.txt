gtest_ctx_test(stats
  SOURCES
    coverage_test.cc
    values_test.cc
  USES stats)
