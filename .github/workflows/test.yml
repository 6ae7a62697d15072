name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # Go is there to install actionlint.
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: make CMAKE_OPTIONS=-DCUPEL_WERROR=ON
      - run: make lint macos demo
      - run: make test

  # These runners have a real, if limited, Metal device.
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: make
      - run: build/toolkit/bin/cupel doctor
      - run: make demo test
        if: ${{ !cancelled() }}
