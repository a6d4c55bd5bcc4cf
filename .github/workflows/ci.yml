name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  GRS_CACHE: ${{ github.workspace }}/target/tools

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # A fixed version, since each new clippy brings new warnings.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - uses: actions/cache@v4
        with:
          path: target
          key: ${{ matrix.runner }}-${{ hashFiles('Cargo.lock', 'rust/xtask/src/setup/*.rs') }}
      - run: cargo xtask test
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: platform-${{ matrix.runner }}
          path: dist/*.zip
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.runner }}
          path: |
            target/release/grs
            target/release/grs.exe
          if-no-files-found: error

  zip:
    needs: platform
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: platform-*
          path: platforms
      - run: rustup default 1.95.0
      - run: cargo xtask merge platforms/*/*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: grs
          path: dist/*.zip
          if-no-files-found: error
