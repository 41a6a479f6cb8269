gtest_ctx_module(audit
  SOURCES
    auditor.cc
    differences.cc
    disclosures.cc
    distinctive_values.cc
    fingerprint_set.cc
    hidden_values.cc
    key_lookups.cc
    leak_check.cc
    own_rows.cc
    phrases.cc
    plain_words.cc
    shown_values.cc
    table_scan.cc
    traits.cc
    value_index.cc
  USES db scope)
