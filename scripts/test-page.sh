#!/usr/bin/env bash
# Tests the plots in headless Chromium. Usage: scripts/test-page.sh [PROGRAM]; without one, it builds the program.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

need chromium python3 fonts-dejavu-core poppler-utils
(($#)) || build_program
LOCOSIM=$(readlink -f "${1:-$root/build/locosim}") exec python3 -B "$root/tests/page/page_test.py"
