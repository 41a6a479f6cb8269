gtest_ctx_module(gate
  SOURCES
    exit_code.cc
  USES stats store)
