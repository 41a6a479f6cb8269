gtest_ctx_test(suite
  SOURCES
    case_name_test.cc
    load_test.cc
    sample_test.cc
  USES entities suite)

gtest_ctx_test(schemas SOURCES schemas_test.cc USES arms entities model suite)
set_tests_properties(schemas PROPERTIES LABELS python)
