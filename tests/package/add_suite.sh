#!/usr/bin/env bash
# Each argument of gtest_ctx_add_suite, and what find_package says when it cannot serve.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_package

mkdir project
cp -r "$SOURCE_DIR/examples/yaml-only" "project/my evals"
cat > project/own.cc << 'END'
#include "gtest/gtest.h"
TEST(Own, Runs) { EXPECT_EQ(__cplusplus / 100, 2020); }
END
# write_project: the rest of its CMakeLists.txt is the standard input.
write_project() {
  printf 'cmake_minimum_required(VERSION 3.16)\nproject(user CXX)\nenable_testing()\n%s\n' "$(cat)" \
    > project/CMakeLists.txt
}
write_project << 'END'
find_package(gtest_ctx 0.1 CONFIG REQUIRED)
find_package(gtest_ctx CONFIG REQUIRED)
set(suite "my evals/suite.yaml")
gtest_ctx_add_suite(plain SUITE "${suite}" SOURCES own.cc ARGS "--ctx_out=my reports")
gtest_ctx_add_suite(known SUITE "${suite}" BASELINE "my evals/baseline.json")
gtest_ctx_add_suite(each SUITE "${suite}" PER_CASE
  ARGS --ctx_arms=sql "--ctx_model=script:${CMAKE_CURRENT_SOURCE_DIR}/my evals/script.yaml")
add_test(NAME tool COMMAND gtest_ctx::gtest-ctx --version)
END
build project

echo "SUITE, SOURCES and ARGS"
expect 0 "OK ] Own.Runs" run_tests project --tests-regex plain --verbose
[[ -s "project/build/my reports/report.txt" ]] || fail "ARGS did not reach the program"
expect 0 "100% tests passed" run_tests project --tests-regex tool

echo "PER_CASE follows the suite with no rebuild"
expect 0 "0 tests failed out of 2" run_tests project --tests-regex '^orders'
cat >> "project/my evals/suite.yaml" << 'END'
  - {id: added, ask: How many orders have I made?, truth: SELECT 2}
END
cat >> "project/my evals/script.yaml" << 'END'
  - {scenario: added, steps: [{say: You have made 7.}]}
END
expect 8 "1 tests failed out of 3" run_tests project --tests-regex '^orders'

echo "BASELINE excuses what it lists"
expect 8 "wrong" run_tests project --tests-regex plain
expect 0 "" project/build/known --ctx_update_baseline
[[ -s "project/my evals/baseline.json" ]] || fail "the baseline is not beside the suite"
expect 0 "100% tests passed" run_tests project --tests-regex known

echo "Mistakes"
configure() { cmake -S project -B project/build "$@" 2>&1 | tr -s ' \n' ' '; }
write_project <<< 'find_package(gtest_ctx REQUIRED)
gtest_ctx_add_suite(orders suite.yaml)'
expect 1 "Usage: gtest_ctx_add_suite" configure
write_project <<< 'add_library(GTest::gmock INTERFACE IMPORTED)
add_library(GTest::gtest STATIC IMPORTED)
set_target_properties(GTest::gtest PROPERTIES VERSION 1.99.0)
find_package(gtest_ctx REQUIRED)'
expect 1 "the project uses 1.99.0" configure
write_project <<< 'find_package(gtest_ctx REQUIRED)'
expect 1 "apt-get install libfmt-dev" configure -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON
# shellcheck disable=SC2016
write_project <<< 'find_package(gtest_ctx QUIET)
message("found: ${gtest_ctx_FOUND}")'
expect 0 "found: 0" configure -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON
