#!/usr/bin/env bash
# Each example builds against the installed package and passes, with no key.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_package
PYTHON=${GTEST_CTX_TEST_PYTHON:-$("$SOURCE_DIR/scripts/python-env")}  # For the examples in Python.
export PYTHON

for list in "$prefix"/share/gtest_ctx/examples/*/CMakeLists.txt; do
  example=$(basename "$(dirname "$list")")
  echo "$example"
  cp -r "$(dirname "$list")" .
  build "$example" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
  expect 0 "100% tests passed" run_tests "$example"
done

echo "The C++ example's matcher and unit test can fail"
sed -i "s/say: \"{{result}}/& $(printf 'and so on %.0s' {1..16})/" cpp-arm/script.yaml
expect 8 "replies in at most 160 bytes" run_tests cpp-arm --tests-regex orders
sed -i "s/'BOB'/'ANN'/" cpp-arm/orders.sql
expect 8 "Telescope" run_tests cpp-arm --tests-regex search_arm
