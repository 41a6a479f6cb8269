gtest_ctx_test(importers
  SOURCES golds_test.cc import_test.cc
  USES importers suite
  LIBRARIES SQLite::SQLite3)
add_dependencies(importers_test gtest-ctx)
