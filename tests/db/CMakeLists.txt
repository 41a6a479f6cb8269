gtest_ctx_test(db
  SOURCES
    clock_test.cc
    duckdb_copy_test.cc
    duckdb_setup_test.cc
    duckdb_test.cc
    dump_test.cc
    engines_test.cc
    look_alike_test.cc
    postgres_test.cc
    scratch_test.cc
    server_test.cc
    setup_test.cc
    sqlite_dump_test.cc
    sqlite_test.cc
    supabase_test.cc
    url_test.cc
    words_test.cc
  USES db)

# A process that opens a private database, for the tests of what it leaves behind.
add_executable(hold_database hold_database.cc)
target_link_libraries(hold_database PRIVATE gtest_ctx_db test_options test_support)
add_dependencies(db_test hold_database)
target_compile_definitions(db_test PRIVATE HOLD_DATABASE="$<TARGET_FILE:hold_database>")
