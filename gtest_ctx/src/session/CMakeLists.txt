gtest_ctx_module(session
  SOURCES
    answer_keys.cc
    assessed_conversation.cc
    code_hash.cc
    database_use.cc
    evaluate.cc
    ledger.cc
    model_choice.cc
    planning.cc
    pool.cc
    reply_log.cc
    session.cc
    settings.cc
    turn_edits.cc
    turn_inputs.cc
  USES assess drive store suite)
