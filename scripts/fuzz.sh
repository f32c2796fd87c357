#!/usr/bin/env bash
# fuzz.sh [SECONDS [BUILD_FOLDER [TARGET...]]]: fuzzes each parser (asset, table, recording, script, lanes, godot) for that long,
# 600 s unless given. A BUILD_FOLDER must be configured already, with clang, LOCOSIM_SANITIZE and LOCOSIM_FUZZ. SEED (1
# unless set) seeds the mutations. An input that finds a fault is saved in the build folder, and the exit status is then 1.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

seconds=${1:-600}
folder=${2:-$root/build-fuzz}
targets=("${@:3}")
((${#targets[@]})) || targets=(asset table recording script lanes godot)
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  say "SECONDS must be a whole number above 0, but is \"$seconds\"."
  exit 2
fi

if (($# < 2)); then
  need "${build_packages[@]}" clang libclang-rt-dev
  say "Building the fuzz targets; the first time takes a few minutes."
  configure "$folder" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    "-DCMAKE_CXX_FLAGS_RELWITHDEBINFO=-O1 -gline-tables-only" -DLOCOSIM_SANITIZE=ON -DLOCOSIM_FUZZ=ON
fi
compile "$folder" "${targets[@]/%/_fuzz}"

for target in "${targets[@]}"; do
  work=$folder/fuzz/$target
  mkdir -p "$work/corpus"
  # A script that has been loaded stays for the life of the process, so those are fuzzed in a series of short ones.
  options=()
  [[ $target != script && $target != lanes ]] || options=(-detect_leaks=0 -rss_limit_mb=4096 -fork=1 -ignore_ooms=1 -ignore_timeouts=0)
  if ! "$folder/tests/fuzz/${target}_fuzz" -seed="${SEED:-1}" -max_total_time="$seconds" -max_len=4096 -timeout=20 \
    "${options[@]}" -artifact_prefix="$work/" "$work/corpus" "$root/tests/fuzz/corpus/$target" 2>"$work/log"; then
    tail -n 60 "$work/log" >&2
    exit 1
  fi
  say "$target: no fault. $(tail -n 1 "$work/log")"
done
