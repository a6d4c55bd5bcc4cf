name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  GRS_CACHE: ${{ github.workspace }}/target/tools
  # A fixed version, since each new clippy brings new warnings.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt
      - uses: actions/cache@v4
        with:
          path: target
          key: ${{ matrix.runner }}-${{ hashFiles('Cargo.lock', 'rust/xtask/src/setup/*.rs') }}
      - run: cargo xtask test

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: all, runner: ubuntu-24.04, arguments: --all }
          - { name: android, runner: ubuntu-24.04, arguments: --for android }
          - { name: ios, runner: macos-latest, arguments: --for ios }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - if: matrix.name == 'all'
        uses: mamba-org/setup-micromamba@v2
      - run: cargo xtask package ${{ matrix.arguments }}
      - if: matrix.name == 'all'
        run: cargo test --locked --test platforms binaries::each
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.name }}
          path: dist
          if-no-files-found: error

  zip:
    needs: package
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: part-*
          path: parts
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - run: cargo xtask merge parts/*/*.zip && cp parts/part-all/command/*.zip dist
      - uses: actions/upload-artifact@v4
        with:
          name: grs
          path: dist
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, zip]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: grs
      - name: Check that the tag names this version
        run: ls "grs-${GITHUB_REF_NAME#v}.zip"
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
