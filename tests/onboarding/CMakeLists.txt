gtest_ctx_test(onboarding
  SOURCES
    doctor_test.cc
    duckdb_test.cc
    init_test.cc
    migrations_test.cc
    policy_test.cc
    seed_rows_test.cc
    trusted_joins_test.cc
  USES init
  LIBRARIES PkgConfig::httplib)
add_dependencies(onboarding_test gtest-ctx)
