# A tag such as v0.2.0 makes a draft release with, for each desktop, the program, the C library and a Python
# wheel. Run by hand, it only builds them.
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
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since a program needs the C library that it was built with, or a later one.
          - { name: linux-x86_64, os: ubuntu-22.04 }
          - { name: linux-arm64, os: ubuntu-22.04-arm }
          - { name: windows-x86_64, os: windows-latest, rustflags: -Ctarget-feature=+crt-static }
          - { name: macos-arm64, os: macos-latest }
          - { name: macos-x86_64, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      ARCHIVE: foesmith-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: cargo build --release --locked --bin foesmith

      - name: It needs only the system's own libraries
        run: |
          case $RUNNER_OS in
            Linux)
              readelf -d target/release/foesmith | grep NEEDED >needed.txt
              foreign=$(grep -vE 'lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so|ld-linux' needed.txt || true) ;;
            macOS)
              otool -L target/release/foesmith | tail -n +2 >needed.txt
              foreign=$(grep -vE '/usr/lib/|/System/Library/' needed.txt || true) ;;
            Windows)
              foreign=$(grep -aoiE '(vcruntime|msvcp)[0-9_]+\.dll' target/release/foesmith.exe || true) ;;
          esac
          echo "$foreign"
          test -z "$foreign"

      - name: It replays the takes of every map exactly
        run: for take in tests/takes/repeatable/*.take; do target/release/foesmith replay "$take"; done

      - name: Pack
        run: |
          mkdir "$ARCHIVE" dist
          cp -R README.md LICENSE docs "$ARCHIVE"
          cp src/window/fonts/OFL.txt "$ARCHIVE/LICENSE-Inter"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/foesmith.exe "$ARCHIVE"
            7z a "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            cp target/release/foesmith "$ARCHIVE"
            tar -czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi

      - name: Build and pack the C library, with its header and the LÖVE file
        run: |
          cargo build --release --locked --manifest-path bindings/c/Cargo.toml
          library=$ARCHIVE-library
          mkdir "$library"
          cp LICENSE bindings/c/include/foesmith.h bindings/love/foesmith.lua "$library"
          case $RUNNER_OS in
            Linux) cp bindings/target/release/libfoesmith.so "$library" ;;
            macOS)
              cp bindings/target/release/libfoesmith.dylib "$library"
              install_name_tool -id @rpath/libfoesmith.dylib "$library/libfoesmith.dylib"
              codesign --force --sign - "$library/libfoesmith.dylib" ;;
            Windows) cp bindings/target/release/foesmith.dll{,.lib} "$library" ;;
          esac
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$library.zip" "$library"; else tar -czf "dist/$library.tar.gz" "$library"; fi

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the wheel, and replay a run made with it
        run: |
          pip install maturin
          maturin build --release --locked --manifest-path bindings/python/Cargo.toml --out dist
          pip install dist/*.whl
          python bindings/python/tests/embed.py . python.take
          target/release/foesmith replay python.take

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum foesmith-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes foesmith-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
