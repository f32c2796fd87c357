#!/usr/bin/env bash
# Runs lists of commands and keeps what each prints: play.sh FOLDER LIST... -- PROGRAM...
# A line of a list is a name for the output and then locosim's arguments, with paths from the project's root. It runs
# once for each built-in {preset}, each released {trace} and each {vector} that it mentions. {scratch} is a path for -o,
# and what is written there is kept too.
set -euo pipefail
mkdir -p "$1"
outputs=$(cd "$1" && pwd)
shift
lists=()
while [[ $1 != -- ]]; do
  lists+=("$(readlink -f "$1")")
  shift
done
program=("${@:2}")
# A file, since Wine's own processes would hold a pipe open.
remarks=$(mktemp)
trap 'rm -f "$remarks"' EXIT
cd "$(dirname "$(readlink -f "$0")")/../.."

# Later built-ins have no stored hash.
released_traces=(camera-orbit circle jump reversal start-stop tour zigzag)

# play_each LINE MARK PATH...: plays the line with each path's name in the place of the mark.
play_each() {
  local path
  for path in "${@:3}"; do play "${1//"$2"/$(basename "$path" .json)}"; done
}

play() {
  case $1 in
    *'{preset}'*) play_each "$1" '{preset}' presets/*.json ;;
    *'{trace}'*) play_each "$1" '{trace}' "${released_traces[@]}" ;;
    *'{vector}'*) play_each "$1" '{vector}' tests/data/vectors/* ;;
    *)
      local words status=0
      read -ra words <<<"$1"
      local output=$outputs/${words[0]}
      words=("${words[@]//'{scratch}'/$output.file}")
      "${program[@]}" "${words[@]:1}" >"$output" 2>"$remarks" </dev/null || status=$?
      if ((status > 1)) || [[ ! -s $output && ! -s $output.file ]]; then
        printf 'This gave no output, or exit status %s: %s\n%s\n' "$status" "$1" "$(<"$remarks")" >&2
        exit 2
      fi
      ((status == 0)) || echo "exit status $status" >>"$output"
      ;;
  esac
}

while read -r line; do
  [[ -z $line || $line == '#'* ]] || play "$line"
done < <(cat "${lists[@]}")
