# Runs .ci/run: formatting, lints, types, and every test that needs no real games.
name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # .ci/run installs Debian's chromium and firefox-esr as root, and Ubuntu has neither package.
    container:
      image: rust:1.95-bookworm
      # The tests leave killed processes to be reaped, run strace, and need shared memory for Chromium.
      options: --init --cap-add SYS_PTRACE --shm-size 2g
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install Python, Clippy and rustfmt
        run: |
          apt-get update -qq
          apt-get install -y -qq python3-dev python3-venv
          rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Run .ci/run
        run: |
          # Firefox refuses to run as root in a home folder that belongs to another user.
          export HOME=/root
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
