add_library(example_run STATIC example_run.cc)
target_link_libraries(example_run PUBLIC gtest_ctx_report test_support PRIVATE test_options)

gtest_ctx_test(report
  SOURCES
    claims_test.cc
    figures_test.cc
    formats_test.cc
    trace_test.cc
    verdict_test.cc
  LIBRARIES example_run)

gtest_ctx_test(report_page
  SOURCES
    browser.cc
    page_test.cc
  LIBRARIES example_run)
