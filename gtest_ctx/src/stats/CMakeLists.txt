gtest_ctx_module(stats
  SOURCES
    accuracy.cc
    agreement.cc
    distributions.cc
    exact_test.cc
    paired.cc
    summary.cc
  USES base)

# Headers only, and only in distributions.cc, so the installed package does not need Boost.
find_package(Boost 1.74 CONFIG REQUIRED)
target_link_libraries(gtest_ctx_stats PRIVATE "$<BUILD_INTERFACE:Boost::headers>")
