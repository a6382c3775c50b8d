name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - name: Allow user namespaces, so that the whole sandbox is tested
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        # On Windows this is Git Bash, which has the programs that the tests' scripts use.
        shell: bash
    steps:
      - uses: actions/checkout@v7
      # These machines lack some toolchains. Without CI set, a test that needs one is skipped.
      - run: env -u CI cargo test --locked --workspace
      - run: cargo run --locked -p grader
