gtest_ctx_test(gate
  SOURCES
    baseline_test.cc
    comparability_test.cc
    known_failures_test.cc
    live_test.cc
    verdict_test.cc
    violations_test.cc
  USES gate)

gtest_ctx_test(gate_simulation
  SOURCES simulation_test.cc
  USES gate)

gtest_ctx_test(report_command
  SOURCES report_command_test.cc
  LIBRARIES PkgConfig::httplib)
add_dependencies(report_command_test gtest-ctx)
