#!/bin/sh
# Builds gtest-ctx from this checkout and installs it, as root on Debian 12.
set -eu

source=$(cd "$(dirname "$0")/../.." && pwd)
build=$(mktemp -d)

apt-get update
sed 's/#.*//' "$source/scripts/packages" | xargs apt-get install --yes --no-install-recommends
cmake -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=Release
cmake --build "$build" --target gtest-ctx --parallel "$(nproc)"
install "$build/bin/gtest-ctx" /usr/local/bin/
