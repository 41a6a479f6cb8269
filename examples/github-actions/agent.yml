name: Agent

on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  SUITE: evals/suite.yaml
  RECORDING: evals/recording
  BASELINE: evals/baseline.json
  LIVE_BASELINE: evals/baseline-live.json
  MODEL: anthropic:claude-haiku-4-5

jobs:
  wheel:  # Compiles only when the submodule has changed.
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true, persist-credentials: false}
      - id: cache
        uses: actions/cache@v4
        with:
          path: third_party/gtest_ctx/dist
          key: gtest_ctx-${{ hashFiles('third_party/gtest_ctx/**') }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: scripts/packages build && scripts/wheel
        working-directory: third_party/gtest_ctx
      - uses: actions/upload-artifact@v4
        with: {name: wheel, path: third_party/gtest_ctx/dist}

  replay:
    needs: wheel
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/download-artifact@v4
        with: {name: wheel}
      - run: pip install gtest_ctx-*.whl
      - run: gtest-ctx run "$SUITE" --replay "$RECORDING" --baseline "$BASELINE" --out report
      - if: ${{ !cancelled() && hashFiles('report/report.md') != '' }}
        run: cat report/report.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: report, path: report}

  live:
    needs: wheel
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false  # The verdict needs every shard.
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/download-artifact@v4
        with: {name: wheel}
      - run: pip install gtest_ctx-*.whl
      - run: gtest-ctx run "$SUITE" --model "$MODEL" --repeats 3 --baseline "$LIVE_BASELINE" --out shard
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GTEST_SHARD_INDEX: ${{ matrix.shard }}
          GTEST_TOTAL_SHARDS: ${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  verdict:
    needs: live
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - uses: actions/download-artifact@v4
        with: {name: wheel}
      - run: pip install gtest_ctx-*.whl
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: shards}
      - run: gtest-ctx report shards/* --baseline "$LIVE_BASELINE" --out report
      - if: ${{ !cancelled() && hashFiles('report/report.md') != '' }}
        run: cat report/report.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: report, path: report}
