# gtest_ctx_add_suite(NAME [SUITE file] [BASELINE file] [SOURCES file...] [ARGS flag...] [PER_CASE])
#
# Adds the test program NAME and a CTest entry for it. SUITE gives each scenario the standard checks
# under each arm. Both files are read at run time, so editing them needs no rebuild. PER_CASE adds an
# entry for each case instead. Reports go to gtest_ctx_out/ in the current build folder.
function(gtest_ctx_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PER_CASE" "SUITE;BASELINE" "SOURCES;ARGS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT (arg_SUITE OR arg_SOURCES))
    message(FATAL_ERROR "Usage: gtest_ctx_add_suite(NAME [SUITE file] [BASELINE file] "
                        "[SOURCES file...] [ARGS flag...] [PER_CASE]), with SUITE or SOURCES")
  endif()
  foreach(file IN ITEMS arg_SUITE arg_BASELINE)
    if(${file})
      cmake_path(ABSOLUTE_PATH ${file} NORMALIZE)
    endif()
  endforeach()

  # Built in, so that the program does the same by hand, in a debugger and under any test runner.
  set(built_in "${CMAKE_CURRENT_BINARY_DIR}/${name}_files.cc")
  file(CONFIGURE OUTPUT "${built_in}" @ONLY CONTENT [=[
#include "gtest_ctx/main.h"
[[maybe_unused]] static const bool kFilesAreSet = gtest_ctx::internal::SetBuiltInFiles(
    R"path(@arg_SUITE@)path", R"path(@arg_BASELINE@)path");
]=])
  add_executable(${name} "${built_in}" ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE gtest_ctx::main)

  if(NOT arg_PER_CASE)
    add_test(NAME ${name} COMMAND ${name} ${arg_ARGS})
    set_tests_properties(${name} PROPERTIES LABELS gtest_ctx)
    return()
  endif()
  list(TRANSFORM arg_ARGS REPLACE "^.+$" "[==[\\0]==]")
  list(JOIN arg_ARGS " " flags)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_cases")
  file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "\
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_cases.cmake]==])
_gtest_ctx_list_cases(${name} [==[$<TARGET_FILE:${name}>]==] [==[${CMAKE_CURRENT_BINARY_DIR}]==] ${flags})
")
  set(config "${CMAKE_BUILD_TYPE}")
  if(CMAKE_CONFIGURATION_TYPES)
    set(config "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${script}.cmake" "include(\"\${CMAKE_CURRENT_LIST_DIR}/${name}_cases-${config}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
