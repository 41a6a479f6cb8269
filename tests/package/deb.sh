#!/usr/bin/env bash
# The .deb holds a package that works, and depends on all that the package uses.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
command -v dpkg-shlibdeps > /dev/null || exit 77

expect 0 "" flock "$BINARY_DIR/cmake_install.cmake" \
  cpack --config "$BINARY_DIR/CPackConfig.cmake" -B "$work"
dpkg-deb --extract gtest-ctx_*.deb root
depends=$(dpkg-deb --field gtest-ctx_*.deb Depends)
echo "Depends: $depends"

echo "This machine meets them"
printf 'Source: test\nBuild-Depends: %s\n' "$depends" > control
expect 0 "" dpkg-checkbuilddeps -I control

cp -r root/usr/share/gtest_ctx/examples/yaml-only .
CMAKE_PREFIX_PATH=$work/root/usr build yaml-only
expect 0 "100% tests passed" run_tests yaml-only
expect 0 "spend_by_currency" root/usr/bin/gtest-ctx run bank --gtest_list_tests

echo "They bring each library that find_package found, and the server"
tr ',|' '\n' <<< "$depends" | awk '{print $1}' |
  xargs apt-cache depends --recurse --installed --important > brought
mapfile -t found < <(sed -nE 's,^.*(_DIR|_LIBRARY[A-Z_]*):(FILE)?PATH=(/usr/.+),\3,p' \
  yaml-only/build/CMakeCache.txt)
((${#found[@]} > 0)) || fail "the cache names no library"
for path in "${found[@]}" /usr/lib/postgresql; do
  dpkg-query --search "$path" | sed 's/: .*//' | tr -d ' ' | tr , '\n' | cut -d: -f1 > owners
  grep -qxFf owners brought || fail "no dependency brings $path"
done
