gtest_ctx_module(assess
  SOURCES assessor.cc claims.cc repeated_calls.cc scope.cc tool_calls.cc
  USES accuracy harness)
