#!/usr/bin/env bash
# Builds and runs the benchmarks that docs/performance.md reports: bench.sh [NAME...], all unless named.
# Run it on an idle machine.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

names=("$@")
if ((${#names[@]} == 0)); then
  for source in "$root"/tests/bench/*_bench.cpp; do names+=("$(basename "$source" _bench.cpp)"); done
fi

need "${build_packages[@]}" libnlopt-dev
need_godot
configure "$root/build" -DCMAKE_BUILD_TYPE=Release -DLOCOSIM_BENCHMARKS=ON
compile "$root/build" locosim_cli "${names[@]/%/_bench}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for name in "${names[@]}"; do
  printf '\n== %s\n' "$name"
  mkdir "$scratch/$name"
  "$root/build/tests/bench/${name}_bench" "$root/build/locosim" "$root" "$scratch/$name"
  rm -rf "${scratch:?}/$name"
done
