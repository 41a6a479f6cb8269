gtest_ctx_test(plugin
  SOURCES baseline_test.cc ctest_test.cc false_green_test.cc options_test.cc outputs_test.cc
          recording_test.cc resume_test.cc survival_test.cc verdict_test.cc
  USES base
  LIBRARIES PkgConfig::httplib)

# A user's test program, with our main() and with GoogleTest's. plugin_test runs both.
add_library(user_tests OBJECT user_tests.cc)
target_link_libraries(user_tests PUBLIC gtest_ctx::gtest_ctx PRIVATE test_options)
add_executable(with_our_main $<TARGET_OBJECTS:user_tests>)
target_link_libraries(with_our_main PRIVATE gtest_ctx::main)
add_executable(with_stock_main $<TARGET_OBJECTS:user_tests>)
target_link_libraries(with_stock_main PRIVATE gtest_ctx::gtest_ctx GTest::gtest_main)
add_dependencies(plugin_test gtest-ctx with_our_main with_stock_main)

gtest_ctx_test(hidden_failure
  SOURCES hidden_failure_test.cc unchecked_test.cc
  USES base
  LIBRARIES PkgConfig::httplib)
add_dependencies(hidden_failure_test gtest-ctx with_our_main)

gtest_ctx_test(fault_property SOURCES fault_property_test.cc USES base)
add_dependencies(fault_property_test gtest-ctx)
