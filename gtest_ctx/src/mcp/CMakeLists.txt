gtest_ctx_module(mcp
  SOURCES
    client.cc
    http_endpoint.cc
    http_transport.cc
    protocol.cc
    server.cc
    stdio_transport.cc
  USES base)
target_compile_definitions(gtest_ctx_mcp PRIVATE GTEST_CTX_VERSION="${PROJECT_VERSION}")
