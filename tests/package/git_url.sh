#!/usr/bin/env bash
# pip builds and installs the tool from a git URL.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
share_objects_with_pip

snapshot origin
python3 -m venv venv
expect 0 "" venv/bin/python -m pip install "git+file://${work// /%20}/origin"
rm -rf origin "${TMPDIR:?}"/*

version=$(venv/bin/python -c 'import importlib.metadata as m; print(m.version("gtest-ctx"))')
expect 0 "$version" "$BINARY_DIR/bin/gtest-ctx" --version
expect 0 "spend_by_currency" venv/bin/gtest-ctx run bank --gtest_list_tests
cp -r "$(venv/bin/python -c 'import gtest_ctx; print(gtest_ctx.SHARE)')/examples/yaml-only" .
expect 0 "" venv/bin/gtest-ctx run yaml-only/suite.yaml
