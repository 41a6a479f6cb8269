gtest_ctx_module(db
  SOURCES
    postgres/catalogue.cc
    postgres/clock.cc
    postgres/cluster.cc
    postgres/connection.cc
    postgres/filter.cc
    postgres/guard.cc
    postgres/private_source.cc
    postgres/reader.cc
    postgres/script.cc
    postgres/server.cc
    postgres/setup.cc
    results.cc
    setup.cc
    source.cc
    sqlite/authorizer.cc
    sqlite/catalogue.cc
    sqlite/connection.cc
    sqlite/reader.cc
    sqlite/source.cc
    tables.cc
    temp_folder.cc
    words.cc
  USES input sql types
  LIBRARIES PostgreSQL::PostgreSQL SQLite::SQLite3)
