#!/usr/bin/env bash
# Fetches the remote sources for the Action, starting from those that its cache has restored.
set -euo pipefail

declare -a arguments=(vendor)
# shellcheck source=.github/scripts/arguments.sh
source "$(dirname "$0")/arguments.sh"

readonly cache=$RUNNER_TEMP/slipway-vendor
store=$(git rev-parse --show-toplevel 2>/dev/null || pwd)/.slipway/vendor

# What the checkout has, above all a committed lock, wins over the cache.
for entry in "$cache"/*; do
  if [[ -e $entry && ! -e $store/${entry##*/} ]]; then
    mkdir -p "$store"
    cp -R "$entry" "$store/"
  fi
done

add_target
if wants_upgrade && base=$(merge_base); then
  arguments+=("--base=$base")
fi
add_paths "$INPUT_PATHS"
"$SLIPWAY_BIN/slipway" "${arguments[@]}" </dev/null ||
  echo "::warning title=slipway::Some remote sources were not fetched, so what they hold is not checked."

if [[ -f $store/lock.json ]]; then
  key=slipway-vendor-$({ cat "$store/lock.json" && ls "$store"; } | git hash-object --stdin)
  if [[ $key != "$RESTORED_KEY" ]]; then
    rm -rf "$cache"
    cp -R "$store" "$cache"
    echo "new-key=$key" >>"$GITHUB_OUTPUT"
  fi
fi
