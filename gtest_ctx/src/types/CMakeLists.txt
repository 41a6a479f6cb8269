gtest_ctx_module(types
  SOURCES catalogue.cc entity_model.cc quoting.cc result.cc scope_policy.cc show.cc turn.cc
  USES base)
