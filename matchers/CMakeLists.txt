gtest_ctx_module(matchers
  SOURCES src/budgets.cc src/tool_use.cc src/turn_contents.cc
  USES checks
  LIBRARIES GTest::gmock)
