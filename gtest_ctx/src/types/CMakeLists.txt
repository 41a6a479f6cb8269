gtest_ctx_module(types
  SOURCES
    catalogue.cc coverage.cc
    dialect.cc
    entity_model.cc
    ownership_rule.cc
    quoting.cc
    result.cc
    scope_policy.cc
    show.cc
    turn.cc
  USES base)
