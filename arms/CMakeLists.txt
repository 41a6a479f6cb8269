gtest_ctx_module(arms
  SOURCES
    # Governed and SQL arms.

    # Semantic and one-shot arms.

    # MCP and external arms.

  USES input types)
