gtest_ctx_test(entities
  SOURCES
    bank_test.cc
    derive_test.cc
    load_test.cc
    wide_test.cc
  USES db entities suite)
