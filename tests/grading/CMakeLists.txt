gtest_ctx_test(grading
  SOURCES grader_test.cc labels_test.cc ungraded_test.cc
  USES base
  LIBRARIES PkgConfig::httplib)
add_dependencies(grading_test gtest-ctx)
