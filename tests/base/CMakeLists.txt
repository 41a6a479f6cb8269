gtest_ctx_test(base
  SOURCES
    file_test.cc
    instant_test.cc
    json_test.cc
    process_test.cc
    reply_text_test.cc secrets_test.cc
    text_test.cc
  USES base)
