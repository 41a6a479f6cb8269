gtest_ctx_test(semantic
  SOURCES
    bundled_test.cc
    glossary_test.cc
    sql_in_reply_test.cc
  USES accuracy arms db entities suite)
