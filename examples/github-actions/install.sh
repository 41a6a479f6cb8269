#!/bin/sh
# Builds gtest_ctx from this checkout and installs it in /usr/local, as root on Debian 12.
set -eu
cd "$(dirname "$0")/../.."

scripts/packages build
scripts/configure release -DGTEST_CTX_BUILD_TESTS=OFF > /dev/null
cmake --build build --parallel "$(nproc)"
cmake --install build
