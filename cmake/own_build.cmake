# Choices that apply when gtest_ctx is the top-level project. None reaches a parent project.

option(GTEST_CTX_BUILD_TESTS "Build the tests" ON)
option(GTEST_CTX_WERROR "Treat warnings as errors" ON)
option(GTEST_CTX_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(GTEST_CTX_BUILD_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
set(GTEST_CTX_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")
# Parsing the JSON and gMock headers once per folder, not per file, makes a build five times faster.
option(CMAKE_UNITY_BUILD "Compile each folder as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${GTEST_CTX_WERROR}>:-Werror>
  -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # When optimising, GCC 12 raises these inside std::string and std::optional on correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

if(GTEST_CTX_SANITIZE)
  add_compile_options(-fsanitize=${GTEST_CTX_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${GTEST_CTX_SANITIZE})
endif()
if(GTEST_CTX_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The tool finds the bundled suites relative to itself, in the build folder as when installed.
include(GNUInstallDirs)
cmake_path(SET suites_from_tool "${CMAKE_INSTALL_FULL_DATADIR}/gtest_ctx/scenarios")
cmake_path(RELATIVE_PATH suites_from_tool BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/gtest_ctx")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/scenarios" "${PROJECT_BINARY_DIR}/share/gtest_ctx/scenarios"
  SYMBOLIC)
