#!/usr/bin/env bash
# Runs one analysis for the Action: annotations, the job summary, the SARIF file and the counts.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/slipway-report.XXXXXX")
declare -a arguments=(lint --format github
  --output "sarif=$reports/slipway.sarif" --output "markdown=$reports/summary.md" --output "json=$reports/report.json")

# shellcheck source=.github/scripts/arguments.sh
source "$(dirname "$0")/arguments.sh"

check_input() {
  if [[ ! $2 =~ ^($3|)$ ]]; then
    echo "::error title=slipway::$1 must be ${3//|/ or }."
    exit 2
  fi
}

# Without a base all is checked, never nothing.
add_base() {
  local base
  base=$(merge_base) || true
  if [[ $INPUT_CHANGED_ONLY == true && -n $base ]]; then
    arguments+=("--changed-since=$base")
  elif [[ $INPUT_CHANGED_ONLY == true ]]; then
    echo "::notice title=slipway::The base revision is not in this checkout, so every bundle is checked. changed-only needs fetch-depth: 0."
  fi
  if wants_upgrade && [[ -n $base ]]; then
    arguments+=("--base=$base" --output "diff-markdown=$reports/diff.md")
  elif wants_upgrade; then
    echo "::notice title=slipway::The base revision is not in this checkout, so each apply is judged as a first install, with no diff. Check out with fetch-depth: 0."
  fi
}

# GitHub drops a step's summary whole if it has more than 1 MiB.
write_summary() {
  cat "$reports/summary.md"
  if [[ -f $reports/diff.md ]] && (($(cat "$reports"/*.md | wc -c) < 1 << 20)); then
    echo
    cat "$reports/diff.md"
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

check_input changed-only "$INPUT_CHANGED_ONLY" 'true|false'
check_input upgrade "$INPUT_UPGRADE" 'auto|true|false'
check_input vendor "$INPUT_VENDOR" 'true|false'
[[ -z $INPUT_FAIL_ON ]] || arguments+=("--fail-on=$INPUT_FAIL_ON")
add_target
add_base
add_words "$INPUT_ARGS"
add_paths "$INPUT_PATHS"

declare -i status=0
"$SLIPWAY_BIN/slipway" "${arguments[@]}" </dev/null || status=$?
if ((status <= 1)); then
  write_summary >>"$GITHUB_STEP_SUMMARY"
  write_outputs >>"$GITHUB_OUTPUT"
fi
exit "$status"
