gtest_ctx_test(input
  SOURCES
    config_test.cc
    csv_test.cc
    dotenv_test.cc
    json_lines_test.cc
    text_file_test.cc
    yaml_test.cc
  USES input)
