gtest_ctx_module(matchers
  SOURCES src/accuracy.cc src/budgets.cc src/check.cc src/scope.cc src/tool_use.cc
  USES types
  LIBRARIES GTest::gmock)
