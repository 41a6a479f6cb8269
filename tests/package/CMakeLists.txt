# Projects outside this build do not link the sanitizers' run-time libraries.
if(GTEST_CTX_SANITIZE OR GTEST_CTX_BUILD_FUZZERS)
  return()
endif()

foreach(name IN ITEMS add_suite deb examples fetch_content git_url headers tool wheel)
  add_test(NAME package_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  add_custom_target(package_${name}_test DEPENDS gtest-ctx gtest_ctx_main)
  set(environment
    "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "BINARY_DIR=${PROJECT_BINARY_DIR}"
    "CXX=${CMAKE_CXX_COMPILER}"
    "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  set_tests_properties(package_${name} PROPERTIES
    LABELS package TIMEOUT 1800 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
endforeach()
# The longest tests should start first.
set_tests_properties(package_fetch_content PROPERTIES COST 1000)
