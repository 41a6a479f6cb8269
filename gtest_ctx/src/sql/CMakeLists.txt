gtest_ctx_module(sql
  SOURCES
    duckdb/connection.cc
    duckdb/library.cc
    duckdb/parse.cc
    duckdb/python_module.cc
    limits.cc
    parse.cc
    snowflake/outline.cc
    snowflake/tokens.cc
    sqlite_tokens.cc
    statement.cc
    tokens.cc
  USES base
  LIBRARIES PgQuery::PgQuery)
target_link_libraries(gtest_ctx_sql PUBLIC ${CMAKE_DL_LIBS})
