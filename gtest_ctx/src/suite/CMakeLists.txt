gtest_ctx_module(suite
  SOURCES
    case_name.cc
    fields.cc
    layers.cc
    load.cc
    read_database.cc
    read_scenarios.cc
    read_scope.cc
  USES input types)
