gtest_ctx_module(session
  SOURCES
    answer_keys.cc
    assessed_conversation.cc
    evaluate.cc
    ledger.cc
    model_choice.cc
    planning.cc
    pool.cc
    session.cc
    settings.cc
  USES assess drive store suite)
