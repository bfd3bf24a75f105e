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
        os: [ubuntu-latest, macos-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - name: Install the GNU tools that the tests' scripts use
        if: runner.os == 'macOS'
        run: |
          brew install coreutils findutils gnu-sed grep tmux
          for tool in coreutils findutils gnu-sed grep; do echo "$(brew --prefix "$tool")/libexec/gnubin" >> "$GITHUB_PATH"; done
      - name: Install tmux and zsh, and allow the namespaces that the tests make
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes tmux zsh
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  # Most of `npm test` drives keepundo with a POSIX shell. These are the stories and tests that Wine runs too.
  windows:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm run build
      - run: node test/windows/main-story.js
      - run: node test/windows/stories.js
      - run: npx vitest run --config test/windows/vitest.config.js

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
