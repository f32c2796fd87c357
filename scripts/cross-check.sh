#!/usr/bin/env bash
# Shows that every build writes the same bytes: cross-check.sh [BUILD...], all five unless named.
# Each is built in build-cross/BUILD, runs the commands in tests/determinism/*.txt, and is compared with the first.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

all_builds=(gcc-O2 gcc-O0 clang aarch64 windows)
work=$root/build-cross

# describe BUILD: sets packages, options (for CMake) and program (the words that start it).
describe() {
  packages=() options=(-DCMAKE_BUILD_TYPE=Release) program=("$work/$1/locosim")
  case $1 in
    gcc-O2) options+=(-DCMAKE_CXX_COMPILER=g++) ;;
    gcc-O0) options=(-DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0) ;;
    clang)
      packages=(clang)
      options+=(-DCMAKE_CXX_COMPILER=clang++)
      ;;
    aarch64)
      packages=(g++-aarch64-linux-gnu qemu-user)
      options+=(--toolchain "$root/scripts/cmake/toolchain-aarch64.cmake")
      program=(qemu-aarch64 -L /usr/aarch64-linux-gnu "${program[0]}")
      ;;
    windows)
      packages=(g++-mingw-w64-x86-64-posix wine wine64)
      options+=(--toolchain "$root/scripts/cmake/toolchain-mingw.cmake")
      program=(env "WINEPREFIX=$work/wine" WINEDEBUG=-all "WINEDLLOVERRIDES=mscoree,mshtml=" wine "${program[0]}.exe")
      ;;
    *)
      say "There is no build called $1; choose from ${all_builds[*]}."
      exit 2
      ;;
  esac
}

# Wine would otherwise start and stop for every command. It ends ten seconds after the last; it may be running already.
keep_wine_running() {
  mkdir -p "$work/wine"
  WINEPREFIX=$work/wine wineserver -p10 >/dev/null 2>&1 || true
}

builds=("$@")
((${#builds[@]})) || builds=("${all_builds[@]}")
if ((${#builds[@]} < 2)); then
  say "Name at least two builds to compare, from ${all_builds[*]}."
  exit 2
fi
for build in "${builds[@]}"; do
  describe "$build"
  need "${build_packages[@]}" "${packages[@]}"
done

status=0
for build in "${builds[@]}"; do
  say "Building and running $build"
  describe "$build"
  [[ ${options[*]} != *--toolchain* ]] || options+=("-DLOCOSIM_MIRROR=$(source_mirror)")
  configure "$work/$build" "${options[@]}"
  compile "$work/$build" locosim_cli
  [[ $build != windows ]] || keep_wine_running
  outputs=$work/$build/outputs
  rm -rf "$outputs"
  "$root/tests/determinism/play.sh" "$outputs" "$root/tests/determinism/"{frozen,scripts,reports}.txt -- "${program[@]}"
  if diff -rq "$work/${builds[0]}/outputs" "$outputs"; then
    printf '%-8s %s outputs, %s bytes, SHA-256 %s\n' "$build" "$(find "$outputs" -type f | wc -l)" \
      "$(cat "$outputs"/* | wc -c)" "$(cat "$outputs"/* | sha256sum | cut -c1-16)"
  else
    printf '%-8s DIFFERS from %s\n' "$build" "${builds[0]}"
    status=1
  fi
done
((status)) || echo "The same bytes from all ${#builds[@]} builds."
exit $status
