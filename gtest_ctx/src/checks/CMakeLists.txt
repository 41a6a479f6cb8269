gtest_ctx_module(checks
  SOURCES accuracy.cc budgets.cc check.cc outcome_tags.cc scope.cc
  USES types)
