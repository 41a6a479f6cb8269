gtest_ctx_module(doctor
  SOURCES
    check_log.cc
    data_checks.cc
    database_checks.cc
    model_check.cc
    other_rows.cc
    run_checks.cc
  USES program)
