gtest_ctx_module(session
  SOURCES
    answer_keys.cc
    assessed_conversation.cc
    code_hash.cc
    database_use.cc
    earlier_attempt.cc
    evaluate.cc
    ledger.cc
    model_choice.cc
    planning.cc
    pool.cc
    reply_log.cc
    session.cc
    settings.cc
    turn_inputs.cc
    turn_secrets.cc
  USES assess drive store suite)
