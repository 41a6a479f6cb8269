gtest_ctx_test(model
  SOURCES
    accounting_test.cc
    chat_servers_test.cc
    formats_test.cc
    headers_test.cc
    network_test.cc
    recording_test.cc
    responses_test.cc
    script_test.cc
    tool_schema_test.cc
    transport_test.cc
  USES model
  LIBRARIES PkgConfig::httplib)

gtest_ctx_test(model_sdk SOURCES sdk_test.cc USES model LIBRARIES PkgConfig::httplib)
set_tests_properties(model_sdk PROPERTIES LABELS python)
