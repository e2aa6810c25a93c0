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
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: .github/use-python 3.11
      - name: Test and build the tagged plugin
        run: |
          folder="${GITHUB_REF_NAME%-v*}"
          python noxfile.py -s drift "validate($folder, current)" "test($folder, current)" "build($folder)"
          python noxfile.py -s catalog -- "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$(git rev-parse HEAD)"
      - name: Publish its wheel, sdist and catalog entry
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --title "$GITHUB_REF_NAME" --notes "" "dist/${GITHUB_REF_NAME%-v*}"/*
