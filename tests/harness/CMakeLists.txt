gtest_ctx_test(harness SOURCES fairness_test.cc policy_test.cc probe_test.cc USES arms session)

# The rules that the build holds arms/ to.
target_compile_definitions(harness_test PRIVATE
  "ARMS_MAY_USE=\"$<JOIN:$<TARGET_PROPERTY:gtest_ctx_arms,GTEST_CTX_MAY_USE>, >\""
  "ARMS_FORBIDDEN=\"$<TARGET_PROPERTY:gtest_ctx_arms,GTEST_CTX_FORBIDDEN>\"")
