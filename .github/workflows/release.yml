# A tag such as v0.1.0 makes a draft release, with a binary and a wheel for each system.
# Nothing is sent to a package registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, name: linux-x86_64, static: true }
          - { system: macos-latest, name: macos-arm64, static: false }
          - { system: windows-latest, name: windows-x86_64, static: false }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the wheel
        env:
          RUSTC_FLAGS: ${{ matrix.static && '-Ctarget-feature=+crt-static' || '' }}
        run: |
          pip install 'maturin>=1.8,<2'
          maturin build --release --out dist -- ${RUSTC_FLAGS:+"$RUSTC_FLAGS"}
      - name: Install it and try it
        run: |
          pip install dist/*.whl
          cd "$RUNNER_TEMP"
          casegrade new go --from go --seed 1
          casegrade verify go
      - name: Make sure that Gradescope can run it
        if: matrix.static
        run: casegrade pack cases/go --for gradescope --out "$RUNNER_TEMP/autograder.zip"
      - name: Pack the same binary by itself
        env:
          ARCHIVE: casegrade-${{ matrix.name }}
        run: |
          python -m zipfile -e dist/*.whl unpacked
          mv unpacked/*.data/scripts binary
          chmod +x binary/*
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/$ARCHIVE.zip" binary/casegrade.exe
          else
            tar -czf "dist/$ARCHIVE.tar.gz" -C binary casegrade
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum casegrade-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
