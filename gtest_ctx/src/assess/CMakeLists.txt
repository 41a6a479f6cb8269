gtest_ctx_module(assess
  SOURCES assessor.cc scope.cc tool_calls.cc
  USES accuracy harness)
