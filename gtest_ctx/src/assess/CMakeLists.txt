gtest_ctx_module(assess
  SOURCES assessor.cc claims.cc departures.cc repeated_calls.cc scope.cc second_run.cc steady_reply.cc tool_calls.cc
  USES accuracy harness)
