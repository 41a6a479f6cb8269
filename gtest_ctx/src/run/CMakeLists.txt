gtest_ctx_module(run
  USES accuracy audit entities model store suite)
