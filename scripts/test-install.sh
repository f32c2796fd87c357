#!/usr/bin/env bash
# Tries each way of getting locosim, outside the checkout: test-install.sh [WAY...]
#   packages  the .deb and the .tar.gz, and the example through find_package
#   fetch     the example through FetchContent from this repository's HEAD, with the dependencies from local archives
#   windows   the .zip, under Wine
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build_program
expected=$("$root/build/locosim" --preset run --trace zigzag | sha256sum)
slide=$("$root/build/locosim" measure --preset run --set runningTurningDrag=20 --metrics run_turn_slide --format csv --precision 3)

# does_main_job PROGRAM...
does_main_job() {
  [[ $(cd "$(mktemp -d -p "$scratch")" && "$@" --preset run.json --trace zigzag.json 2>/dev/null | sha256sum) == "$expected" ]]
}

# runs_scripts PROGRAM...: each shipped controller and a user's script give what they give in the checkout.
runs_scripts() {
  local folder preset
  folder=$(mktemp -d -p "$scratch")
  cp "$root/docs/walkthrough/hero.lua" "$folder"
  for preset in starter-assets quake3 unreal hero.lua; do
    (cd "$folder" && "$root/build/locosim" --preset $preset --trace tour -o "$preset.here.csv" &&
      "$@" --preset $preset --trace tour -o "$preset.there.csv" && cmp "$preset".{here,there}.csv)
  done
}

# runs_scene PROGRAM...: and so does a Godot scene.
runs_scene() {
  local run=(--preset "$root/tests/data/godot4/first-steps/hero.tscn" --trace side)
  need_godot
  XDG_CACHE_HOME=$scratch "$root/build/locosim" "${run[@]}" -o "$scratch/scene.csv"
  XDG_CACHE_HOME=$scratch "$@" "${run[@]}" | cmp - "$scratch/scene.csv"
}

# example_works FOLDER CMAKE OPTION...
example_works() {
  local folder=$1
  shift
  quietly cmake -S "$root/docs/example" -B "$folder" "$@"
  compile "$folder"
  [[ $("$folder/example" | awk '/^slides/ {printf "%.3f", $2}') == "${slide##*,}" ]]
}

try_packages() {
  local package unpacked
  "$root/scripts/package.sh" linux >"$scratch/packages"
  [[ $(wc -l <"$scratch/packages") == 2 ]]
  while read -r package; do
    unpacked=$(mktemp -d -p "$scratch")
    if [[ $package == *.deb ]]; then dpkg-deb --extract "$package" "$unpacked"; else tar -xzf "$package" -C "$unpacked"; fi
    unpacked=$(echo "$unpacked"/*)
    does_main_job "$unpacked/bin/locosim"
    runs_scripts "$unpacked/bin/locosim"
    runs_scene "$unpacked/bin/locosim"
    [[ -s $unpacked/share/doc/locosim/LICENSE && -s $unpacked/share/doc/locosim/docs/notices.md ]]
  done <"$scratch/packages"
  example_works "$scratch/found" -DCMAKE_PREFIX_PATH="$unpacked"
}

# The archives hold Debian's headers, laid out as in each project's releases, so their checksums differ.
try_fetch() {
  need git
  local mirror=$scratch/mirror release headers
  mkdir "$mirror"
  for release in CLI11-2.1.2:CLI nlohmann_json-3.11.2:nlohmann fmt-9.1.0:fmt xsimd-8.1.0:xsimd FastFloat-3.9.0:fast_float; do
    headers=${release#*:}
    tar -czf "$mirror/${release%:*}.tar.gz" -C /usr --transform 's,^,release/,' "include/$headers"
  done
  tar -czf "$mirror/Eigen3-3.4.0.tar.gz" -C /usr/include eigen3/Eigen
  tar -czf "$mirror/utf8cpp-3.2.3.tar.gz" -C /usr/include utf8cpp
  cp "$(source_mirror)"/{lua-5.4.4,libuv-1.44.2}.tar.gz "$mirror"
  git init -q --bare -b main "$scratch/locosim.git"
  git -C "$scratch/locosim.git" fetch -q --update-shallow "$root" HEAD:main
  local options=(-DLOCOSIM_REPOSITORY="file://$scratch/locosim.git" -DLOCOSIM_FETCH=ON -DLOCOSIM_MIRROR="file://$mirror")
  [[ $(cmake -S "$root/docs/example" -B "$scratch/refused" "${options[@]}" 2>&1 || true) == *"SHA256 hash of"* ]]
  example_works "$scratch/fetched" "${options[@]}" -DLOCOSIM_CHECKSUMS=OFF
  compile "$scratch/fetched" locosim_cli
  runs_scripts "$scratch/fetched/_deps/locosim-build/locosim"
  runs_scene "$scratch/fetched/_deps/locosim-build/locosim"
  # The compiler's own record shows that the fetched headers were used, not the installed ones.
  grep -rqs --include='*.o.d' locosim_fmt-src/include/fmt/format.h "$scratch"
}

try_windows() {
  need wine wine64 unzip
  local folder="$scratch/Spiel größe 游戏" zip
  zip=$("$root/scripts/package.sh" windows)
  unzip -q "$zip" -d "$folder"
  x86_64-w64-mingw32-objdump -p "$folder/locosim.exe" |
    awk -v known='^(ADVAPI32|IPHLPAPI|KERNEL32|MSVCRT|PSAPI|SHELL32|USER32|USERENV|WS2_32)[.]DLL$' \
      '/DLL Name/ {toupper($3) ~ known ? own++ : other++} END {exit !own || other}'
  local program=(env LC_ALL=C.UTF-8 "WINEPREFIX=$root/build-cross/wine" WINEDEBUG=-all "WINEDLLOVERRIDES=mscoree,mshtml=" wine "$folder/locosim.exe")
  does_main_job "${program[@]}"
  runs_scripts "${program[@]}"
  cp "$root/presets/run.json" "$folder/héros 英雄.json"
  (cd "$folder" && "${program[@]}" --preset "héros 英雄.json" --trace zigzag -o "résultat 结果.csv")
  [[ $(sha256sum <"$folder/résultat 结果.csv") == "$expected" ]]
}

set -E
trap 'say "Failed at line $LINENO: $BASH_COMMAND"' ERR
(($#)) || set -- packages fetch windows
for way; do
  case $way in
    packages) try_packages ;;
    fetch) try_fetch ;;
    windows) try_windows ;;
    *) say "usage: test-install.sh [packages] [fetch] [windows]" && exit 2 ;;
  esac
  say "$way: works"
done
