gtest_ctx_module(input
  SOURCES
    config.cc
    csv.cc
    dotenv.cc
    glob.cc
    json_lines.cc
    source.cc
    text_file.cc
    timeout.cc
    variables.cc
    yaml_quirks.cc
    yaml_scalar.cc
    yaml_tree.cc
  USES base
  LIBRARIES yaml-cpp::yaml-cpp)
