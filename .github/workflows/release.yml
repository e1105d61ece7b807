# A tag such as v0.1.0 becomes a release, with a program and a wheel for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, system: linux-x86_64 }
          - { os: macos-latest, system: macos-arm64 }
          - { os: windows-latest, system: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # On Linux this builds in a container with an old C library, so that the program runs on older systems too.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Verify the stored results with the program in the wheel
        run: |
          pip install wheels/*.whl
          factorplan verify pipelines/*.toml pipelines/*.yaml --out examples/reports
      - name: Pack the program
        env:
          SYSTEM: ${{ matrix.system }}
        run: |
          mkdir release program
          python -m zipfile --extract wheels/*.whl unpacked
          cp wheels/*.whl release
          cp unpacked/*.data/scripts/factorplan* LICENSE-* program
          chmod +x program/factorplan*
          (cd program && python -m zipfile --create "../release/factorplan-$SYSTEM.zip" ./*)
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: release

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
