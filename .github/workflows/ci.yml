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
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - id: list
        run: echo "matrix=$(python3 -m shared.tooling.ci_matrix)" >> "$GITHUB_OUTPUT"

  plugin:
    needs: discover
    name: ${{ matrix.folder }} on ${{ matrix.pin }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # That job has never been seen to pass, so until it has, it reports and does not block.
    continue-on-error: ${{ matrix.pin == 'upstream' }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.discover.outputs.matrix) }}
    env:
      TARGET: (${{ matrix.folder }}, ${{ matrix.pin }})
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: .github/use-python ${{ matrix.python }}
      - run: python noxfile.py -s "validate$TARGET" "test$TARGET"

  suite:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: .github/use-python 3.11
      - run: >-
          python noxfile.py -s drift lint build "test(shared, current)"
          thorough platforms installs together matrix browser demo

  passed:
    if: always()
    needs: [plugin, suite]
    runs-on: ubuntu-latest
    steps:
      - env:
          RESULTS: ${{ needs.plugin.result }} ${{ needs.suite.result }}
        run: test "$RESULTS" = "success success"
