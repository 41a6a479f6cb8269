find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(rapidcheck REQUIRED)

# Optimising gMock's templates costs minutes and saves milliseconds.
add_library(test_options INTERFACE)
target_compile_options(test_options INTERFACE -O0)

add_library(test_support STATIC support/scratch_folder.cc)
target_include_directories(test_support PUBLIC
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/gtest_ctx/src")
target_compile_definitions(test_support PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimised, or benchmarks would run its copies of the standard templates.
target_link_libraries(test_support PUBLIC gtest_ctx_types)

# One executable and one CTest entry for a folder of tests.
function(gtest_ctx_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM arg_USES PREPEND gtest_ctx_)
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE
    ${arg_USES} ${arg_LIBRARIES} test_options test_support GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endfunction()

function(gtest_ctx_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  find_package(benchmark REQUIRED)
  list(TRANSFORM arg_USES PREPEND gtest_ctx_)
  add_executable(${name}_bench ${arg_SOURCES})
  target_link_libraries(${name}_bench PRIVATE
    ${arg_USES} ${arg_LIBRARIES} test_support benchmark::benchmark_main)
  # BENCHMARK uses __COUNTER__, which newer Clangs call an extension.
  target_compile_options(${name}_bench PRIVATE -Wno-pedantic)
endfunction()

function(gtest_ctx_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_USES PREPEND gtest_ctx_)
  add_executable(${name}_fuzzer ${arg_SOURCES})
  target_link_libraries(${name}_fuzzer PRIVATE ${arg_USES} test_support -fsanitize=fuzzer)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
