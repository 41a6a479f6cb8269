gtest_ctx_module(drive
  SOURCES agent_call.cc agent_turn.cc conversation.cc metered_calls.cc
  USES harness model)
