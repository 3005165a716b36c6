#!/usr/bin/env bash
# Names the Action's binary after its source. A ref will not do, as a branch moves, and hashFiles
# sees only the workspace.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

digest=$(
  find . -type f \( -path './go.*' -o -path './analyzers/*' -o -path './cmd/*' -o -path './internal/*' \
    -o -path './rules/*' -o -path './schemas/*' \) -exec "${sha256[@]}" {} + | LC_ALL=C sort | "${sha256[@]}"
)
readonly key=slipway-$RUNNER_OS-$RUNNER_ARCH-${digest:0:32}

{
  echo "key=$key"
  echo "bin=$RUNNER_TEMP/$key"
  sed -n 's/^go \([0-9]*\.[0-9]*\).*/go-version=\1/p' go.mod
} >>"$GITHUB_OUTPUT"
