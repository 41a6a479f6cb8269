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
# GoogleTest's macros use __FILE__, which would put the checkout's path in the library.
target_compile_options(gtest_ctx_plugin PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
