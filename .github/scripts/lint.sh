#!/usr/bin/env bash
# Runs one analysis for the Action: annotations, the job summary, the SARIF file and the counts.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/slipway-report.XXXXXX")
declare -a arguments=(lint --format github
  --output "sarif=$reports/slipway.sarif" --output "markdown=$reports/summary.md" --output "json=$reports/report.json")

add_words() {
  local -a words=()
  IFS=$' \t\r\n' read -r -d '' -a words <<<"$1" || true
  arguments+=(${words[@]+"${words[@]}"})
}

# A line that names a path is taken whole, so that the path may have spaces in it.
add_paths() {
  local line
  arguments+=(--)
  while IFS= read -r line; do
    if [[ -e $line ]]; then arguments+=("$line"); else add_words "$line"; fi
  done <<<"$1"
}

# A shallow clone, a new branch and a forced push have no base. All is checked then, never nothing.
add_base() {
  if git merge-base --end-of-options "$1" HEAD >/dev/null 2>&1; then
    arguments+=("--changed-since=$1")
  else
    echo "::notice title=slipway::The base revision is not in this checkout, so every bundle is checked. changed-only needs fetch-depth: 0."
  fi
}

write_outputs() {
  local summary count
  summary=$(tail -n 1 "$reports/report.json")
  for count in errors warnings notes; do
    [[ $summary =~ \"$count\":([0-9]+) ]]
    echo "$count=${BASH_REMATCH[1]}"
  done
  echo "sarif-file=$reports/slipway.sarif"
}

[[ -z $INPUT_KUBE_VERSION ]] || arguments+=("--kube-version=$INPUT_KUBE_VERSION")
[[ -z $INPUT_CONFIG ]] || arguments+=("--config=$INPUT_CONFIG")
[[ -z $INPUT_FAIL_ON ]] || arguments+=("--fail-on=$INPUT_FAIL_ON")
case $INPUT_CHANGED_ONLY in
  true) add_base "$INPUT_BASE" ;;
  false | "") ;;
  *)
    echo "::error title=slipway::changed-only must be true or false."
    exit 2
    ;;
esac
add_words "$INPUT_ARGS"
add_paths "$INPUT_PATHS"

declare -i status=0
"$SLIPWAY_BIN/slipway" "${arguments[@]}" </dev/null || status=$?
if ((status <= 1)); then
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  write_outputs >>"$GITHUB_OUTPUT"
fi
exit "$status"
