gtest_ctx_module(audit
  SOURCES
    auditor.cc
    differences.cc
    disclosures.cc
    leak_check.cc
    own_rows.cc
    phrases.cc
    telltales.cc
    traits.cc
  USES db scope)
