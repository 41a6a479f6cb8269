#!/usr/bin/env bash
# Each test starts in a new folder outside the checkout, with a space in its name.
set -euo pipefail
: "${SOURCE_DIR:?run this through ctest}" "${BINARY_DIR:?}" "${CXX:?}"

work=$(mktemp -d --tmpdir 'gtest_ctx package.XXXXXX')
trap 'rm -rf "$work"' EXIT
cd "$work"
export CCACHE_BASEDIR=$work  # So that ccache knows the same source in another run's folder.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS TEXT COMMAND...: the command exits with STATUS and prints TEXT.
expect() {
  local wanted=$1 text=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  [[ $status == "$wanted" && $output == *"$text"* ]] && return
  echo "$output"
  fail "'$*' should exit $wanted and print '$text'. It exited $status."
}

# Installs the build and then moves it, to $prefix.
install_package() {
  prefix="$work/moved prefix"
  # Every install writes this build's manifest, so one at a time.
  expect 0 "" flock "$BINARY_DIR/cmake_install.cmake" cmake --install "$BINARY_DIR" --prefix first
  mv first "$prefix"
  export CMAKE_PREFIX_PATH=$prefix PATH=$prefix/bin:$PATH
}

# snapshot FOLDER: a git repository of the project's files as they are now, committed or not.
# Ignored files are never read, since builds and linters may be writing them.
snapshot() {
  local git=(git --git-dir="$work/$1" --work-tree="$SOURCE_DIR")
  git init --quiet --bare --initial-branch=main "$work/$1"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit --quiet --message Snapshot
}

# build PROJECT [CMAKE OPTION...]: in PROJECT/build.
build() {
  expect 0 "" cmake -S "$1" -B "$1/build" "${@:2}"
  expect 0 "" cmake --build "$1/build"
}

# run_tests PROJECT [CTEST OPTION...]
run_tests() { ctest --test-dir "$1/build" --no-tests=error --output-on-failure "${@:2}"; }

# Lets ccache give pip's builds the objects of this one. Without ccache they compile everything.
share_objects_with_pip() {
  export GTEST_CTX_WERROR=ON TMPDIR=$work/tmp
  mkdir "$TMPDIR"
}
