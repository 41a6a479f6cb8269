#!/bin/sh
# Builds gtest-ctx from this checkout and installs it, as root on Debian 12.
set -eu
cd "$(dirname "$0")/../.."

scripts/packages build
scripts/configure build -DGTEST_CTX_BUILD_TESTS=OFF
cmake --build build --target gtest-ctx
install build/bin/gtest-ctx /usr/local/bin/
