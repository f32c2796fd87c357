#!/usr/bin/env bash
# Makes packages in dist/: package.sh linux gives a .deb and a .tar.gz; package.sh windows gives a .zip.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

dist=$root/dist
mkdir -p "$dist"
case ${1:-} in
  linux)
    need dpkg-dev file
    build_program
    quietly cpack --config "$root/build/CPackConfig.cmake" -B "$root/build/packages"
    for package in "$root"/build/packages/locosim*.{deb,tar.gz}; do
      [[ ! -f $package ]] || { mv "$package" "$dist" && echo "$dist/${package##*/}"; }
    done
    ;;
  windows)
    need "${build_packages[@]}" g++-mingw-w64-x86-64-posix zip
    build=$root/build-cross/windows
    configure "$build" -DCMAKE_BUILD_TYPE=Release --toolchain "$root/scripts/cmake/toolchain-mingw.cmake" \
      "-DLOCOSIM_MIRROR=$(source_mirror)"
    compile "$build" locosim_cli
    staged=$build/zip
    rm -rf "$staged"
    mkdir "$staged"
    x86_64-w64-mingw32-strip -o "$staged/locosim.exe" "$build/locosim.exe"
    mkdir "$staged/scripts"
    cp -r "$root"/{README.md,LICENSE,docs,presets} "$staged"
    cp -r "$root"/scripts/{godot,lua,unity} "$staged/scripts"
    cp /usr/share/doc/mingw-w64-common/copyright "$staged/docs/notices-mingw-w64.txt"
    zip=$dist/locosim-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-Windows-x86_64.zip
    rm -f "$zip"
    (cd "$staged" && zip -qrX "$zip" .)
    echo "$zip"
    ;;
  *)
    say "usage: package.sh linux|windows"
    exit 2
    ;;
esac
