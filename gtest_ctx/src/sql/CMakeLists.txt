gtest_ctx_module(sql
  SOURCES
    limits.cc
    parse.cc
    sqlite_tokens.cc
    statement.cc
    tokens.cc
  USES base
  LIBRARIES PgQuery::PgQuery)
