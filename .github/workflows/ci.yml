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
      # iCloud leaves this mark on what it syncs, and codesign refuses it.
      - if: runner.os == 'macOS'
        run: |
          xattr -wx com.apple.FinderInfo "$(printf '%063d1' 0)" LICENSE
          make build
          codesign --verify --strict bin/agentlight.app
      # The runner is thrown away, so the scratch home of `make test` is not missed.
      - if: runner.os == 'Windows'
        run: go test -trimpath ./...

  # Lint, and the real agents on real desktops.
  full:
    runs-on: ubuntu-latest
    # The packages that it installs are Debian's. The rig needs namespaces of its own, and an init that reaps.
    container:
      image: debian:12
      options: --privileged --init --shm-size 1g
    timeout-minutes: 90
    steps:
      - run: apt-get -q update && apt-get -qy install --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  dist:
    strategy:
      matrix:
        include:
          - os: ubuntu-latest
            systems: linux-amd64 linux-arm64 windows-amd64 windows-arm64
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
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: dist/agentlight*

  # The unpacked packages, on the systems that they are for.
  selftest:
    needs: dist
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-15
          - os: macos-26
          - os: macos-15-intel
          - os: windows-latest
            arch: amd64
          - os: windows-11-arm
            arch: arm64
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: sh .ci/selftest-package dist
        env:
          ARCH: ${{ matrix.arch }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: selftest-${{ matrix.os }}
          path: selftest-*

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, full, dist, selftest]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: cd dist && sha256sum agentlight* >checksums.txt
      - run: sh assets/packaging/manifests.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
