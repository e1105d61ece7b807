# Runs .ci/run: the formatters, the linters, the tests and the browser checks.
name: Checks

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's lintr and Chromium. Ubuntu packages Chromium only as a snap.
    container: rust:1.100-trixie
    timeout-minutes: 60
    steps:
      - name: Install system packages
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # .ci/run installs actionlint with micromamba.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          generate-run-shell: false
      - uses: actions/cache@v6
        with:
          path: |
            /usr/local/cargo/registry
            target/debug
          key: cargo-1.100-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: .ci/run
