gtest_ctx_module(plugin
  USES report run)
