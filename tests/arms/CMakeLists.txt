gtest_ctx_test(arms
  SOURCES
    awkward_schema_test.cc
    governed_test.cc
    isolation_test.cc
    sql_test.cc
  USES arms db entities)
