#!/usr/bin/env bash
# Draws the README's plot. Usage: scripts/readme-plot.sh [PROGRAM [FILE]]; unless told otherwise, it builds the program
# and writes docs/before-after.svg. The picture has a ground of its own, so it is legible on a light or a dark page.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

(($#)) || build_program
"${1:-$root/build/locosim}" plot --preset run --trace zigzag --after runningTurningDrag=40 \
  --title "More turning drag: sharper turns, less speed" -o "${2:-$root/docs/before-after.svg}"
