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
  replay:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true, persist-credentials: false}
      - run: third_party/gtest_ctx/examples/github-actions/install.sh
      - run: gtest-ctx run "$SUITE" --replay "$RECORDING" --baseline "$BASELINE" --out report
      - if: ${{ !cancelled() && hashFiles('report/report.md') != '' }}
        run: cat report/report.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: report, path: report}

  live:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    container: buildpack-deps:bookworm
    strategy:
      fail-fast: false  # The verdict needs every shard.
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true, persist-credentials: false}
      - run: third_party/gtest_ctx/examples/github-actions/install.sh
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
    container: buildpack-deps:bookworm
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true, persist-credentials: false}
      - run: third_party/gtest_ctx/examples/github-actions/install.sh
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: shards}
      - run: gtest-ctx report shards/* --baseline "$LIVE_BASELINE" --out report
      - if: ${{ !cancelled() && hashFiles('report/report.md') != '' }}
        run: cat report/report.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: report, path: report}
