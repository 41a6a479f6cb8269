gtest_ctx_module(wiring
  SOURCES built_in_arms.cc cases.cc run_options.cc standard_checks.cc test_program.cc
  USES arms matchers plugin)
set_target_properties(gtest_ctx_wiring PROPERTIES EXPORT_NAME gtest_ctx)
add_library(gtest_ctx::gtest_ctx ALIAS gtest_ctx_wiring)

gtest_ctx_module(main SOURCES test_main.cc USES wiring)
add_library(gtest_ctx::main ALIAS gtest_ctx_main)

add_subdirectory(doctor)
add_subdirectory(importers)
add_subdirectory(init)

find_package(CLI11 REQUIRED)
add_executable(gtest-ctx
  commands.cc
  commands/doctor.cc
  commands/init.cc
  commands/judge.cc
  commands/report.cc
  commands/import.cc
  commands/probe.cc
  commands/run.cc
  commands/score.cc
  commands/trace.cc
  tool.cc)
target_include_directories(gtest-ctx PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gtest_ctx/src")
target_compile_definitions(gtest-ctx PRIVATE GTEST_CTX_VERSION="${PROJECT_VERSION}")
target_link_libraries(gtest-ctx PRIVATE gtest_ctx_importers gtest_ctx_wiring CLI11::CLI11)
target_link_libraries(gtest-ctx PRIVATE gtest_ctx_doctor gtest_ctx_init)
# CLI11 is slow to optimise and runs once.
set_source_files_properties(tool.cc PROPERTIES COMPILE_OPTIONS -O0)
