gtest_ctx_module(challenge
  SOURCES
    columns.cc
    draft.cc
    facts.cc
    plants.cc
    render.cc
    survey.cc
    wordings.cc
  USES init)
