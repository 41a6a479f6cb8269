gtest_ctx_module(arms
  SOURCES
    # Governed and SQL arms.
    src/common/parameters.cc
    src/sql/schema_text.cc
    src/sql/sql_arm.cc
    src/sql/tools.cc

    # Semantic and one-shot arms.

    # MCP and external arms.

  USES input types)
