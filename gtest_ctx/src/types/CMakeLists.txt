gtest_ctx_module(types
  SOURCES
    catalogue.cc coverage.cc
    dialect.cc
    engine_of_file.cc
    entity_model.cc
    ownership_rule.cc
    quoting.cc
    result.cc
    row_condition.cc
    scope_policy.cc
    show.cc
    snowflake/description.cc
    sql_name.cc
    tenant_schema.cc
    trusted_key.cc
    turn.cc
  USES base sql)
