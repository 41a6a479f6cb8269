gtest_ctx_module(plugin
  SOURCES
    conclusion.cc
    console.cc
    failures.cc
    figures.cc
    listener.cc
    outputs.cc
    roster.cc
    scenario_test.cc
    standard_cases.cc
    test_run.cc
    tool_names.cc
  USES gate report session suite
  LIBRARIES GTest::gmock)
