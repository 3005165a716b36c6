name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Write a manifest with one error
        shell: bash
        run: |
          mkdir sample
          printf 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: sample\ndatta: {}\n' >sample/app.yaml
      - id: slipway
        uses: ./
        with:
          paths: sample
          kube-version: "1.34"
          fail-on: none
      - name: Check the outputs
        shell: bash
        env:
          ERRORS: ${{ steps.slipway.outputs.errors }}
          SARIF_FILE: ${{ steps.slipway.outputs.sarif-file }}
        run: test "$ERRORS" = 1 && test -s "$SARIF_FILE"
