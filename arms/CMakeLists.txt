gtest_ctx_module(arms
  SOURCES
    src/common/external_program.cc
    src/common/parameters.cc
    src/external/agent_json.cc
    src/external/external_arm.cc
    src/governed/filters.cc
    src/governed/governed_arm.cc
    src/governed/namer.cc
    src/governed/pages.cc
    src/governed/record_tools.cc
    src/governed/result_sets.cc
    src/governed/set_tools.cc
    src/governed/sql_builder.cc
    src/governed/summarize_tool.cc
    src/governed/surface.cc
    src/governed/times.cc
    src/mcp/mcp_arm.cc
    src/mcp/results.cc
    src/mcp/servers.cc
    src/one_shot/one_shot_arms.cc
    src/one_shot/sql_bounds.cc
    src/one_shot/sql_in_reply.cc
    src/one_shot/statement_role.cc
    src/one_shot/wording.cc
    src/semantic/glossary.cc
    src/semantic/semantic_arm.cc
    src/sql/schema_text.cc
    src/sql/sql_arm.cc
    src/sql/tools.cc
  USES input mcp sql types
  # Fairness: an arm has no say in the model, the system prompt or the budget.
  FORBIDS "^gtest_ctx/(model|suite|evaluate)[.]h")
