gtest_ctx_module(importers
  SOURCES golds.cc import.cc questions.cc suite_text.cc
  USES db input sql)
