#!/usr/bin/env bash
# Spreads a sweep over cores or machines with GNU parallel. Run it again after a failure, and it does only the shards
# that are left.
#   sweep-parallel.sh rows.csv 64 [options of parallel, such as --sshlogin a,b] -- [options of locosim sweep]
# $LOCOSIM names the program, if it is not on the PATH.
set -euo pipefail

refuse() {
  echo "$1" >&2
  exit 2
}

usage='usage: sweep-parallel.sh OUTPUT SHARDS [parallel options] -- [sweep options]'
[[ ${2:-} =~ ^[1-9][0-9]*$ ]] || refuse "$usage"
command -v parallel >/dev/null || refuse "GNU parallel is missing; on Debian, install the package parallel"
output=$1
shards=$2
shift 2
parallel_options=()
while (($#)) && [[ $1 != -- ]]; do
  parallel_options+=("$1")
  shift
done
(($# > 1)) || refuse "$usage"
shift

# Shards of one sweep must never be joined to those of another, so the options and the files they name are recorded.
plan=$(
  printf '%s\n' "$shards" "$@"
  for word; do [[ ! -f ${word#--*=} ]] || cksum <"${word#--*=}"; done
)
work=$output.shards
if [[ -s $work/joblog && $(cat "$work/plan") != "$plan" ]]; then
  refuse "$work holds part of another sweep; finish that one, or remove the folder"
fi
mkdir -p "$work"
printf '%s\n' "$plan" >"$work/plan"

if ! seq "$shards" | parallel --joblog "$work/joblog" --resume-failed --halt soon,fail=1 --results "$work/{}.part" \
  "${parallel_options[@]}" --quote "${LOCOSIM:-locosim}" sweep "$@" --threads 1 --shard "{}/$shards" >/dev/null; then
  # With no shard done there is nothing to resume, and the options may need to change.
  awk 'NR > 1 && $7 == 0 && $8 == 0 {done = 1} END {exit !done}' "$work/joblog" || rm -r "$work"
  refuse "A shard failed. Run this again once that is fixed."
fi

for ((shard = 1; shard <= shards; shard++)); do cat "$work/$shard.part"; done >"$work/joined"
mv "$work/joined" "$output"
rm -r "$work"
