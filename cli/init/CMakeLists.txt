gtest_ctx_module(init
  SOURCES
    draft.cc
    new_files.cc
    policy.cc
    render.cc
    source.cc
    starters.cc
    subject.cc
    tool_budget.cc
  USES arms harness model suite)
