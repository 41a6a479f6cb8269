gtest_ctx_module(init
  SOURCES
    conditions.cc
    draft.cc
    keys.cc
    made_up_values.cc
    migrations.cc
    names.cc
    new_files.cc
    policy.cc
    render.cc
    seed_rows.cc
    source.cc
    starters.cc
    subject.cc
    supabase.cc
    tool_budget.cc
  USES arms harness model suite)
