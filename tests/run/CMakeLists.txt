gtest_ctx_test(run
  SOURCES audit_turn_test.cc conversation_test.cc fairness_test.cc pool_test.cc probe_test.cc
  USES arms run)

# The rules that the build holds arms/ to.
target_compile_definitions(run_test PRIVATE
  "ARMS_MAY_USE=\"$<JOIN:$<TARGET_PROPERTY:gtest_ctx_arms,GTEST_CTX_MAY_USE>, >\""
  "ARMS_FORBIDDEN=\"$<TARGET_PROPERTY:gtest_ctx_arms,GTEST_CTX_FORBIDDEN>\"")
