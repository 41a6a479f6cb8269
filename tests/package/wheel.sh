#!/usr/bin/env bash
# Builds the wheel from a clone, and runs the tests in wheel/ on it as an ordinary user.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
command -v dpkg-query > /dev/null || exit 77
share_objects_with_pip

snapshot origin
git clone --quiet origin clone
expect 0 "manylinux" clone/scripts/wheel
mv clone/dist clone/tests/package/wheel .
rm -rf origin clone
wheel=$(echo "$work"/dist/*.whl)

# One environment with the wheel alone, and one with its extras. Any user can run this Python.
/usr/bin/python3 -m venv --without-pip bare
/usr/bin/python3 -m venv full
expect 0 "" full/bin/python -m pip --python bare/bin/python install --no-index "$wheel"
expect 0 "" full/bin/python -m pip install --constraint wheel/constraints.txt \
  "${wheel}[duckdb,pytest,snowflake]" pytest-rerunfailures pytest-xdist

mkdir home
as_user=()
if ((EUID == 0)); then
  chmod -R a+rX "$work"
  chown 65534:65534 home
  as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
fi
"${as_user[@]}" env -u XDG_CACHE_HOME HOME="$work/home" TMPDIR=/tmp WHEEL="$wheel" BARE_VENV="$work/bare" \
  full/bin/python -m pytest wheel -ra --durations=5 -p no:cacheprovider --basetemp "$work/home/tests"
