gtest_ctx_test(snowflake
  SOURCES
    reader_test.cc
    scope_test.cc
    suites_test.cc
  USES audit db scope
  LIBRARIES OpenSSL::Crypto)
add_dependencies(snowflake_test gtest-ctx)
