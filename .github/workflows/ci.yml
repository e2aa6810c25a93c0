name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * *"

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  discover:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - id: list
        run: echo "matrix=$(python3 -m shared.tooling.ci_matrix)" >> "$GITHUB_OUTPUT"

  plugin:
    needs: discover
    name: ${{ matrix.folder }} on ${{ matrix.pin }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.discover.outputs.matrix) }}
    env:
      TARGET: (${{ matrix.folder }}, ${{ matrix.pin }})
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
        with:
          python-version: ${{ matrix.python }}
      - run: python noxfile.py -s "validate$TARGET" "test$TARGET"

  suite:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
        with:
          python-version: "3.11"
      - run: python noxfile.py -s drift lint build "test(shared, current)" installs together matrix browser demo

  passed:
    if: always()
    needs: [plugin, suite]
    runs-on: ubuntu-latest
    steps:
      - env:
          RESULTS: ${{ needs.plugin.result }} ${{ needs.suite.result }}
        run: test "$RESULTS" = "success success"
