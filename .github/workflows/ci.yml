name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.ollama/models
          key: downloads-${{ hashFiles('Cargo.lock', 'desk/src/models/pull/small.rs') }}
          restore-keys: downloads-
      # It fails if the evals on real models fall below their thresholds.
      - name: Lints, tests and evals
        run: ./run test
      - name: Build the archive
        run: ./run package
      - name: Run the archive's binary from an empty folder
        run: |
          (cd target/dist && sha256sum --check ./*.sha256)
          tar --extract --file target/dist/*.tar.gz --directory "$RUNNER_TEMP" --strip-components 1
          cd "$(mktemp -d)"
          "$RUNNER_TEMP/cartwise" init --demo
          "$RUNNER_TEMP/cartwise" orders list | grep 4471
      - uses: actions/upload-artifact@v4
        with:
          name: archive
          path: target/dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: archive
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "CHANGELOG.md in the archive lists the changes." ./*.tar.gz ./*.sha256
