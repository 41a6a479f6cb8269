gtest_ctx_module(program
  SOURCES built_in_arms.cc cases.cc run_options.cc standard_checks.cc test_program.cc
  USES arms matchers plugin)

# Users compile against the public headers, gMock and JSON. The other libraries are only linked.
add_library(gtest_ctx INTERFACE)
target_compile_features(gtest_ctx INTERFACE cxx_std_20)
foreach(folder IN ITEMS gtest_ctx arms matchers main)
  target_include_directories(gtest_ctx INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}/include>")
endforeach()
target_link_libraries(gtest_ctx INTERFACE
  "$<LINK_ONLY:gtest_ctx_program>" GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
add_library(gtest_ctx::gtest_ctx ALIAS gtest_ctx)

add_library(gtest_ctx_main STATIC test_main.cc)
target_link_libraries(gtest_ctx_main PUBLIC gtest_ctx)
set_target_properties(gtest_ctx_main PROPERTIES EXPORT_NAME main POSITION_INDEPENDENT_CODE ON)
add_library(gtest_ctx::main ALIAS gtest_ctx_main)
