cmake_minimum_required(VERSION 3.25)
project(gtest_ctx
  VERSION 0.1.0
  DESCRIPTION "A GoogleTest plugin that tests LLM agents which read a database"
  LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/own_build.cmake)
else()
  include(cmake/subproject.cmake)
endif()
include(cmake/dependencies.cmake)
_gtest_ctx_find_dependencies(problem TO_BUILD)
if(problem)
  message(FATAL_ERROR "${problem}")
endif()
include(cmake/module.cmake)
include(cmake/embed.cmake)
include(cmake/add_suite.cmake)

add_subdirectory(gtest_ctx)
add_subdirectory(arms)
add_subdirectory(matchers)
add_subdirectory(cli)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
  include(cmake/deb.cmake)
  enable_testing()
  add_subdirectory(scenarios)
  if(GTEST_CTX_BUILD_TESTS)
    add_subdirectory(tests)
  endif()
endif()
