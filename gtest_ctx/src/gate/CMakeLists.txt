gtest_ctx_module(gate
  SOURCES
    accuracy.cc
    baseline.cc
    budgets.cc
    changes.cc
    coverage.cc
    decide.cc
    exit_code.cc
    gate.cc
    limits.cc
    observation.cc
    rises.cc
    ruling.cc
    update.cc
  USES stats store)
