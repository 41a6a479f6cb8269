gtest_ctx_test(stats
  SOURCES
    agreement_test.cc coverage_test.cc
    values_test.cc
  USES stats)
