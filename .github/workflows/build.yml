# Builds everything that a release consists of, as artifacts of the run. It publishes nothing.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run: { shell: bash }

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, os: ubuntu-24.04 }
          - { name: linux-arm64, os: ubuntu-24.04-arm }
          - { name: macos-x86_64, os: macos-15-intel }
          - { name: macos-arm64, os: macos-15 }
          - { name: windows-x86_64, os: windows-2025 }
          # On Windows, CaDiCaL prefetches with an intrinsic that only x86 has.
          - { name: windows-arm64, os: windows-11-arm, cxxflags: -D_m_prefetch=__prefetch }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      CXXFLAGS: ${{ matrix.cxxflags }}
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - name: Build the command
        env:
          # Otherwise it needs Visual C++'s libraries, which Windows comes without.
          RUSTFLAGS: ${{ runner.os == 'Windows' && '-Ctarget-feature=+crt-static' || '' }}
          NAME: excover-${{ matrix.name }}
        run: |
          cargo install --locked --path crates/excover-cli --root "$NAME" --no-track
          test "$("$NAME/bin/excover" queens count 8)" = 92
          cp README.md LICENSE-APACHE LICENSE-MIT "$NAME"
          mkdir dist
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: PyO3/maturin-action@v1
        with: { args: --release --out dist, manylinux: auto, rust-toolchain: 1.95.0 }
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          test "$(python -m excover queens count 8)" = 92
      - uses: actions/upload-artifact@v6
        with: { name: "${{ matrix.name }}", path: dist, if-no-files-found: error }

  portable:
    name: sdist, npm package and site
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - run: pipx run maturin sdist --out dist
      - run: scripts/web build
      - run: npm pack --workspace package --pack-destination ../dist
        working-directory: web
      - run: tar -czf dist/excover-site.tar.gz -C web/dist .
      - uses: actions/upload-artifact@v6
        with: { name: portable, path: dist, if-no-files-found: error }
