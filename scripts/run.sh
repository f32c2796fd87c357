#!/usr/bin/env bash
# Installs what is missing, builds build/locosim, and runs it with these arguments.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

build_program
exec "$root/build/locosim" "$@"
