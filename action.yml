name: slipway
description: Find the Kubernetes manifests that a cluster would refuse, before they are applied.
branding:
  icon: anchor
  color: blue

inputs:
  paths:
    description: The files and folders to lint, one a line or parted by spaces.
    default: .
  kube-version:
    description: The target Kubernetes version. By default that of the settings, or else the newest built in.
    default: ""
  config:
    description: The settings file. By default the nearest .slipway.yaml.
    default: ""
  fail-on:
    description: The least severity that fails the step (error, warning or none). By default that of the settings, or else error.
    default: ""
  changed-only:
    description: Whether to report only on the bundles that the pull request or push affects. Check out with fetch-depth 0.
    default: "false"
  upgrade:
    description: Whether to lint against the base, and put the diff in the job summary (auto, true or false). auto does so on pull requests and in merge queues.
    default: auto
  vendor:
    description: Whether to run slipway vendor first, with a cache. It connects to the hosts that the manifests name.
    default: "false"
  base:
    description: The revision that upgrade and changed-only compare with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  working-directory:
    description: The folder that paths, config and args are relative to.
    default: .
  args:
    description: More flags for slipway lint, parted by spaces or line breaks. No shell reads them.
    default: ""

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.lint.outputs.notes }}
  sarif-file:
    description: The path of the SARIF file.
    value: ${{ steps.lint.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: source
      name: Name this build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/name-build.sh"

    - id: cache
      name: Restore the binary
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.bin }}

    - name: Set up Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.source.outputs.go-version }}
        cache: false

    - name: Build slipway
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
        SLIPWAY_BIN: ${{ steps.source.outputs.bin }}
      run: GOOS='' GOARCH='' go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -ldflags '-s -w' -o "$SLIPWAY_BIN/" ./cmd/slipway

    # Saved at once, as the usual save at the end of a job is skipped when there are findings.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.bin }}

    - name: Restore the vendored sources
      id: sources
      if: inputs.vendor == 'true'
      uses: actions/cache/restore@v5
      with:
        key: slipway-vendor-none
        restore-keys: slipway-vendor-
        path: ${{ runner.temp }}/slipway-vendor

    - id: vendor
      name: Vendor
      if: inputs.vendor == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SLIPWAY_BIN: ${{ steps.source.outputs.bin }}
        RESTORED_KEY: ${{ steps.sources.outputs.cache-matched-key }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_UPGRADE: ${{ inputs.upgrade }}
        INPUT_BASE: ${{ inputs.base }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/vendor.sh"

    - name: Save the vendored sources
      if: steps.vendor.outputs.new-key != ''
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.vendor.outputs.new-key }}
        path: ${{ runner.temp }}/slipway-vendor

    - id: lint
      name: Lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SLIPWAY_BIN: ${{ steps.source.outputs.bin }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CHANGED_ONLY: ${{ inputs.changed-only }}
        INPUT_UPGRADE: ${{ inputs.upgrade }}
        INPUT_VENDOR: ${{ inputs.vendor }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/.github/scripts/lint.sh"
