gtest_ctx_test(audit
  SOURCES
    copies_test.cc
    disclosures_test.cc
    judge_command_test.cc
    leak_check_test.cc
  USES audit)
add_dependencies(audit_test gtest-ctx)
