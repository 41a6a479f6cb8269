gtest_ctx_module(drive
  SOURCES agent_turn.cc conversation.cc
  USES harness model)
