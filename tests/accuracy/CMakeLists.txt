gtest_ctx_test(accuracy
  SOURCES
    answer_key_test.cc
    commands_test.cc
    corpus_test.cc
    execution_test.cc
    refusal_test.cc
    stated_values_test.cc
    values_test.cc
  USES accuracy db input)
add_dependencies(accuracy_test gtest-ctx)
