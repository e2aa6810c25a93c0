name: Release

on:
  push:
    tags: ["*-v[0-9]*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
        with:
          python-version: "3.11"
      - name: Test and build the tagged plugin
        run: |
          folder="${GITHUB_REF_NAME%-v*}"
          python noxfile.py -s drift "validate($folder, current)" "test($folder, current)" "build($folder)"
          python noxfile.py -s catalog -- "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$(git rev-parse HEAD)"
      - name: Publish its wheel, sdist and catalog entry
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --title "$GITHUB_REF_NAME" --notes "" "dist/${GITHUB_REF_NAME%-v*}"/*
