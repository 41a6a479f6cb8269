gtest_ctx_module(gateway
  SOURCES
    exchange.cc
    gateway.cc
    http_server.cc
    operation.cc
    playback.cc
    recording.cc
    relay.cc
    request_parts.cc
    streams.cc
    text_comparison.cc
    upstream.cc
    variables.cc
  USES model)

# Headers only, and only in http_server.cc, so the installed package does not need Boost.
find_package(Boost 1.74 CONFIG REQUIRED)
target_link_libraries(gtest_ctx_gateway PRIVATE "$<BUILD_INTERFACE:Boost::headers>")
