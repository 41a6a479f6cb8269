#!/usr/bin/env bash
# Each installed header compiles alone, and brings in no library but GoogleTest and json_fwd.hpp.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_package

hidden='/(libpq[^/]*|pg_query[^/]*|sqlite3|utf8proc)\.h|/nlohmann/json\.hpp'
hidden+='|/(boost|curl|fmt|openssl|yaml-cpp)/'
for header in "$SOURCE_DIR"/*/include/gtest_ctx/*.h; do
  name=gtest_ctx/${header##*/}
  echo "#include \"$name\"" > alone.cc
  expect 0 "" "$CXX" -std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Werror -fsyntax-only \
    -I "$prefix/include" -MD -MF included alone.cc
  if grep -E "$hidden" included; then fail "$name exposes another library"; fi
done
