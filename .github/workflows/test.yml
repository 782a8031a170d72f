name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      # A fixed release, since warnings are errors and each release of Clippy has new ones.
      - uses: dtolnay/rust-toolchain@1.95.0
        with: { components: "clippy, rustfmt" }
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - run: scripts/test

  # The lints and the site are the same on every system, so these run only the tests of the native code.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run: { shell: bash }
    env:
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: scripts/install-veripb
      - run: cargo test --locked --no-fail-fast
      - name: Test the Python package, as pip installs it
        if: ${{ !cancelled() }}
        run: |
          python -m pip install --requirement scripts/requirements.txt maturin
          python -m pip install --no-build-isolation --editable . --config-settings build-args=--profile=dev
          python -m pytest --quiet
