name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - if: runner.os != 'Windows'
        run: make test
      # The runner is thrown away, so the scratch home of `make test` is not missed.
      - if: runner.os == 'Windows'
        run: go test -trimpath ./...

  # Lint, and the real agents on real desktops.
  full:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run

  dist:
    strategy:
      matrix:
        include:
          - os: ubuntu-latest
            systems: linux-amd64 linux-arm64 windows-amd64
          - os: macos-latest
            systems: macos-universal
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the latest tag
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make dist SYSTEMS="$SYSTEMS"
        env:
          SYSTEMS: ${{ matrix.systems }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: dist/agentlight*

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, full, dist]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: sha256sum agentlight* >checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes agentlight* checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
