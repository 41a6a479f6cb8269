gtest_ctx_module(serve
  SOURCES
    api.cc
    chat.cc
    live_suite.cc
    loopback.cc
    overview.cc
    scenario_text.cc
    server.cc
  USES arms report session
  LIBRARIES PkgConfig::httplib)

gtest_ctx_embed(gtest_ctx_serve
  page/exchange.js
  page/live.css
  page/live.html
  page/live.js
  page/sidebar.js)
