gtest_ctx_module(sql
  SOURCES
    limits.cc
    parse.cc
    statement.cc
    tokens.cc
  USES base
  LIBRARIES PgQuery::PgQuery)
