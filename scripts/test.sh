#!/usr/bin/env bash
# Installs what is missing, builds the tests and runs them. Arguments go to ctest, such as -R Vectors.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

need "${build_packages[@]}" libgtest-dev libgmock-dev parallel mono-mcs libxml2-utils cmark-gfm python3-jsonschema \
  godot3-server git
need_godot
say "Building the tests; the first time takes a few minutes."
configure "$root/build" -DCMAKE_BUILD_TYPE=Release -DLOCOSIM_TESTS=ON
compile "$root/build"
ctest --test-dir "$root/build" --parallel "$(cores)" --output-on-failure --no-tests=error "$@"
