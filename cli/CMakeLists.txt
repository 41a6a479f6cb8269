find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_subdirectory(doctor)
add_subdirectory(importers)
add_subdirectory(init)
add_subdirectory(serve)
add_subdirectory(challenge)  # After init, which it uses.

add_executable(gtest-ctx
  bundled_suites.cc
  commands.cc
  commands/ask.cc
  commands/calibrate.cc
  commands/challenge.cc
  commands/doctor.cc
  commands/import.cc
  commands/init.cc
  commands/judge.cc
  commands/label.cc
  commands/mcp.cc
  commands/probe.cc
  commands/report.cc
  commands/run.cc
  commands/score.cc
  commands/serve.cc
  commands/trace.cc
  served_arm.cc
  tool.cc)
add_executable(gtest_ctx::gtest-ctx ALIAS gtest-ctx)
target_include_directories(gtest-ctx PRIVATE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gtest_ctx/src")
target_compile_definitions(gtest-ctx PRIVATE
  GTEST_CTX_VERSION="${PROJECT_VERSION}" GTEST_CTX_SUITES="${suites_from_tool}")
target_link_libraries(gtest-ctx PRIVATE
  gtest_ctx_challenge gtest_ctx_doctor gtest_ctx_importers gtest_ctx_init gtest_ctx_serve
  gtest_ctx_program CLI11::CLI11)
# CLI11 is slow to optimise and runs once. At -O0, though, the linker would give the whole program
# this file's unoptimised copies of the standard templates.
set_source_files_properties(tool.cc PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O1>")
