gtest_ctx_test(semantic
  SOURCES
    arms_test.cc
    bundled_test.cc
    glossary_test.cc
    sql_in_reply_test.cc
  USES accuracy arms db entities suite)

gtest_ctx_test(scripted_suites SOURCES scripts_test.cc USES store suite)
add_dependencies(scripted_suites_test gtest-ctx)
