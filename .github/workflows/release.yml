# A tag such as v1.2.3 builds a binary for each target, packs them, installs and runs the packages on every platform,
# and publishes those same files. A manual run does everything except publishing.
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
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 26 }
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with: { python-version: "3.15" }
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  build:
    name: build ${{ matrix.target }}
    runs-on: ${{ matrix.host }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # --use-napi-cross links against glibc 2.17, so that the binary loads wherever Node does.
          - { target: x86_64-unknown-linux-gnu, host: ubuntu-24.04, flags: --use-napi-cross }
          - { target: aarch64-unknown-linux-gnu, host: ubuntu-24.04, flags: --use-napi-cross }
          - { target: x86_64-unknown-linux-musl, host: ubuntu-24.04, flags: --cross-compile }
          - { target: aarch64-unknown-linux-musl, host: ubuntu-24.04, flags: --cross-compile }
          - { target: x86_64-apple-darwin, host: macos-latest }
          - { target: aarch64-apple-darwin, host: macos-latest }
          - { target: x86_64-pc-windows-msvc, host: windows-latest }
          - { target: aarch64-pc-windows-msvc, host: windows-latest }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 26 }
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: matrix.flags == '--cross-compile'
        uses: mlugg/setup-zig@v2
        with: { version: 0.14.1 }
      - if: matrix.flags == '--cross-compile'
        uses: taiki-e/install-action@v2
        with: { tool: cargo-zigbuild }
      - run: node scripts/build.js --target ${{ matrix.target }} ${{ matrix.flags }}
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.target }}
          path: binding/*.node
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 26 }
      - uses: dtolnay/rust-toolchain@stable
      # For the loader and the TypeScript. This build's binary is replaced by the portable one.
      - run: node scripts/build.js && rm binding/*.node
      - uses: actions/download-artifact@v8
        with: { pattern: binary-*, path: binding, merge-multiple: true }
      - run: node scripts/pack-release.js release
      - uses: actions/upload-artifact@v7
        with: { name: release, path: release, if-no-files-found: error }

  install:
    name: install ${{ matrix.platform }}
    needs: pack
    runs-on: ${{ matrix.host }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, host: ubuntu-24.04, image: slim }
          - { platform: linux-arm64-gnu, host: ubuntu-24.04-arm, image: slim }
          - { platform: linux-x64-musl, host: ubuntu-24.04, image: alpine }
          - { platform: linux-arm64-musl, host: ubuntu-24.04-arm, image: alpine }
          - { platform: darwin-x64, host: macos-15-intel }
          - { platform: darwin-arm64, host: macos-latest }
          - { platform: win32-x64-msvc, host: windows-latest }
          - { platform: win32-arm64-msvc, host: windows-11-arm }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: release, path: release }
      - if: matrix.image
        run: >
          docker run --rm --volume "$PWD:/crosstopic" --workdir /crosstopic node:26-${{ matrix.image }}
          node scripts/verify-release.js release ${{ matrix.platform }}
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v7
        with: { node-version: 26 }
      - if: ${{ !matrix.image }}
        run: node scripts/verify-release.js release ${{ matrix.platform }}

  publish:
    if: github.event_name == 'push'
    needs: [test, install]
    runs-on: ubuntu-24.04
    # Trusted publishing: npm exchanges this job's OIDC token for a credential, and attaches provenance.
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 26 }
      - uses: actions/download-artifact@v8
        with: { name: release, path: release }
      - run: scripts/publish-release.sh release "${GITHUB_REF_NAME#v}"
