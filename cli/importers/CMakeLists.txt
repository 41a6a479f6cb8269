gtest_ctx_module(importers
  SOURCES databases.cc golds.cc import.cc json_records.cc questions.cc suite_text.cc
  USES arms db input sql)
