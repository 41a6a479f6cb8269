gtest_ctx_test(scope
  SOURCES
    catalogue_test.cc
    check_policy_test.cc
    corpus_test.cc
    duckdb_test.cc
    limits_test.cc
    postgres_test.cc
    row_security_test.cc
    rules_test.cc
    session_test.cc
    sqlite_test.cc
  USES db scope suite)

gtest_ctx_test(scope_property
  SOURCES
    duckdb_syntax.cc
    property_test.cc
    random_database.cc
    random_statement.cc
    sqlite_syntax.cc
  USES db scope)
