gtest_ctx_test(snowflake
  SOURCES
    reader_test.cc
    scope_test.cc
    suites_test.cc
  USES audit db scope
  LIBRARIES OpenSSL::Crypto)
# The sanitizers do not see into the driver, which is written in Go and has a heap of its own.
set_tests_properties(snowflake PROPERTIES LABELS python)
add_dependencies(snowflake_test gtest-ctx)
