gtest_ctx_module(doctor
  SOURCES
    chart.cc
    data_checks.cc
    database_checks.cc
    examine.cc
    model_check.cc
  USES wiring)
