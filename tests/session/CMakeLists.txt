gtest_ctx_test(session
  SOURCES conversation_test.cc coverage_test.cc pool_test.cc saved_turn_test.cc
  USES arms db session)
