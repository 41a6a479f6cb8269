gtest_ctx_module(assess
  SOURCES assessor.cc scope.cc
  USES accuracy harness)
