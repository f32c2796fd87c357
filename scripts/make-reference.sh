#!/usr/bin/env bash
# Writes commands.md and reference.md from the program's help and tables: make-reference.sh [PROGRAM [FOLDER]].
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

(($#)) || build_program
program=${1:-$root/build/locosim}
folder=${2:-$root/docs}
origin="scripts/make-reference.sh writes this page."
fence='```'

{
  printf '# Commands\n\nThe text of %s. %s\n' "\`locosim COMMAND --help\`" "$origin"
  for command in $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
    printf '\n## %s\n\n%stext\n%s\n%s\n' "$command" "$fence" "$("$program" "$command" --help)" "$fence"
  done
} >"$folder/commands.md"

{
  printf '# Reference\n\nThe tables of %s. %s\n' "\`locosim list\`" "$origin"
  for list in presets traces stats steps columns metrics reasons; do
    printf '\n## %s\n\n%s\n' "${list^}" "$("$program" list "$list" --format markdown)"
  done
} >"$folder/reference.md"
