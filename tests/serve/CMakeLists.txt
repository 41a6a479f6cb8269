gtest_ctx_test(serve
  SOURCES api_test.cc ask_test.cc page_test.cc
  USES suite
  LIBRARIES PkgConfig::httplib)
add_dependencies(serve_test gtest-ctx)
