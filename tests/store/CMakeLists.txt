gtest_ctx_test(store
  SOURCES
    formats_test.cc
    redact_test.cc
    run_writer_test.cc
    saved_run_test.cc
  USES gate)
