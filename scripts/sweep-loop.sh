#!/usr/bin/env bash
# A sweep as a plain loop over --set, to copy and adapt. `locosim sweep` gives the same rows far sooner.
#   sweep-loop.sh friction "8 16 24" --preset run --trace zigzag
# $LOCOSIM names the program, if it is not on the PATH.
set -euo pipefail

if (($# < 3)); then
  echo 'usage: sweep-loop.sh STAT "VALUE..." --trace TRACE [other options of locosim run]' >&2
  exit 2
fi
stat=$1
read -ra values <<<"$2"
shift 2

header=
for value in "${values[@]}"; do
  summary=$("${LOCOSIM:-locosim}" "$@" --set "$stat=$value" --summary)
  if [[ -z $header ]]; then
    header=${summary%$'\n'*}
    echo "$stat,$header"
  fi
  echo "$value,${summary#*$'\n'}"
done
