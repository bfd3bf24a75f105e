name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - name: Keep line ends and links as they are
        if: runner.os == 'Windows'
        run: |
          git config --global core.autocrlf false
          git config --global core.symlinks true
          echo "MSYS=winsymlinks:nativestrict" >> "$GITHUB_ENV"
      - name: Install the GNU tools that the tests' scripts use
        if: runner.os == 'macOS'
        run: |
          brew install coreutils gnu-sed tmux
          for tool in coreutils gnu-sed; do echo "$(brew --prefix "$tool")/libexec/gnubin" >> "$GITHUB_PATH"; done
      - name: Install tmux, and allow the namespaces that the tests make
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes tmux
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm run build
      - run: npm run lint
      - run: npm run typecheck
      - run: git diff --exit-code config.schema.json
