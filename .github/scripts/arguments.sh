# shellcheck shell=bash
# Turns the Action's inputs into the array "arguments", which the script that sources this declares.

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

add_target() {
  [[ -z $INPUT_KUBE_VERSION ]] || arguments+=("--kube-version=$INPUT_KUBE_VERSION")
  [[ -z $INPUT_CONFIG ]] || arguments+=("--config=$INPUT_CONFIG")
}

wants_upgrade() {
  [[ $INPUT_UPGRADE == true || $INPUT_UPGRADE == auto && ${GITHUB_EVENT_NAME:-} =~ ^(pull_request|merge_group) ]]
}

# Prints the commit that the change starts from. What the base has gained since is no part of the change.
# A shallow clone, a new branch and a forced push have none.
merge_base() {
  local commit
  commit=$(git merge-base --end-of-options "$INPUT_BASE" HEAD 2>/dev/null) && git rev-parse --short=12 "$commit"
}
