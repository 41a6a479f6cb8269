gtest_ctx_module(wiring
  SOURCES built_in_arms.cc cases.cc run_options.cc standard_checks.cc test_program.cc
  USES arms matchers plugin)

# Users compile against the public headers, gMock and JSON. The other libraries are only linked.
add_library(gtest_ctx INTERFACE)
target_compile_features(gtest_ctx INTERFACE cxx_std_20)
foreach(folder IN ITEMS gtest_ctx arms matchers cli)
  target_include_directories(gtest_ctx INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}/include>")
endforeach()
target_link_libraries(gtest_ctx INTERFACE
  "$<LINK_ONLY:gtest_ctx_wiring>" GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
add_library(gtest_ctx::gtest_ctx ALIAS gtest_ctx)

add_library(gtest_ctx_main STATIC test_main.cc)
target_link_libraries(gtest_ctx_main PUBLIC gtest_ctx)
set_target_properties(gtest_ctx_main PROPERTIES EXPORT_NAME main POSITION_INDEPENDENT_CODE ON)
add_library(gtest_ctx::main ALIAS gtest_ctx_main)

find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_subdirectory(doctor)
add_subdirectory(importers)
add_subdirectory(init)
add_subdirectory(serve)

add_executable(gtest-ctx
  bundled_suites.cc
  commands.cc
  commands/ask.cc
  commands/doctor.cc
  commands/import.cc
  commands/init.cc
  commands/judge.cc
  commands/mcp.cc
  commands/probe.cc
  commands/report.cc
  commands/run.cc
  commands/score.cc
  commands/serve.cc
  commands/trace.cc
  tool.cc)
add_executable(gtest_ctx::gtest-ctx ALIAS gtest-ctx)
target_include_directories(gtest-ctx PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gtest_ctx/src")
target_compile_definitions(gtest-ctx PRIVATE
  GTEST_CTX_VERSION="${PROJECT_VERSION}" GTEST_CTX_SUITES="${suites_from_tool}")
target_link_libraries(gtest-ctx PRIVATE
  gtest_ctx_doctor gtest_ctx_importers gtest_ctx_init gtest_ctx_serve gtest_ctx_wiring CLI11::CLI11)
# CLI11 is slow to optimise and runs once. At -O0, though, the linker would give the whole program
# this file's unoptimised copies of the standard templates.
set_source_files_properties(tool.cc PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
