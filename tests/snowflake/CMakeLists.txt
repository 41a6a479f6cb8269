gtest_ctx_test(snowflake
  SOURCES
    ../db/engines_test.cc
    reader_test.cc
    scope_test.cc
    suites_test.cc
  USES audit db scope
  LIBRARIES OpenSSL::Crypto)
target_compile_definitions(snowflake_test PRIVATE TEST_SNOWFLAKE)
# The sanitizers do not see into the driver, which is written in Go and has a heap of its own.
set_tests_properties(snowflake PROPERTIES LABELS python)
add_dependencies(snowflake_test gtest-ctx)
