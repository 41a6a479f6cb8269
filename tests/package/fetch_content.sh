#!/usr/bin/env bash
# A parent project fetches gtest_ctx from a git URL, and runs a suite on its own GoogleTest.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

snapshot origin

unset CMAKE_BUILD_TYPE CXXFLAGS  # Unoptimised, and any flag that turns up is ours.
cp -r "$SOURCE_DIR/tests/package/parent" "$SOURCE_DIR/examples/yaml-only" .
url="file://${work// /%20}/origin"

echo "With the system's GoogleTest, it configures"
expect 0 "" cmake -S parent -B system -DURL="$url"

echo "With one that the parent builds, it runs"
build parent -DURL="$url" -DGOOGLETEST=/usr/src/googletest
expect 0 "0 tests failed out of 3" run_tests parent
expect 0 "" test -s parent/build/lib/libgtest.a
if grep '^GTest_DIR' parent/build/CMakeCache.txt; then fail "it looked for another GoogleTest"; fi

echo "The parent builds and installs only what it asked for"
expect 0 "" cmake --install parent/build --prefix installed
[[ ! -e installed ]] || fail "it installed $(find installed -type f)"
[[ -z $(find parent/build -name gtest-ctx -type f) ]] || fail "it built the tool"

echo "The parent's compiler gets no flag but the language standard and header folders"
flags=$(grep '"command".*/own\.cc' parent/build/compile_commands.json)
theirs='^ -(Wall|Wextra|Werror|DGTEST_HAS_PTHREAD=1)$'  # Its own, and its GoogleTest's.
if grep -oE ' -[DOWfw][^ ]*|postgresql|gtest_ctx/src' <<< "$flags" | grep -vE "$theirs"; then
  fail "flags leaked into $flags"
fi
