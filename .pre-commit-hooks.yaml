# slipway asks git what is staged: a list of files would miss deletions, and would have a patch
# linted alone. verbose shows the warnings of a run that passes, which pre-commit hides otherwise.
- id: slipway
  name: slipway
  description: Lint the Kubernetes bundles that a commit affects. Builds slipway from source.
  language: golang
  entry: slipway lint --staged
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: slipway-system
  name: slipway
  description: Lint the Kubernetes bundles that a commit affects. Uses the slipway on the PATH.
  language: system
  entry: slipway lint --staged
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
