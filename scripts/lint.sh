#!/usr/bin/env bash
# The linters, on all code: clang-format, clang-tidy, shellcheck, flake8, ESLint and luacheck.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

need "${build_packages[@]}" libgtest-dev libgmock-dev libnlopt-dev clang libclang-rt-dev clang-format clang-tidy shellcheck \
  flake8 eslint lua-check
cd "$root"
each() { find .ci docs include scripts src tests -type f \( "$@" \) -print0; }

each -name '*.[ch]pp' | xargs -0 clang-format --dry-run --Werror
each -name '*.sh' -o -path .ci/run | xargs -0 shellcheck --external-sources
each -name '*.py' | xargs -0 flake8 --max-line-length 120
each -name '*.js' | NODE_PATH=/usr/share/nodejs xargs -0 eslint --format unix
luacheck --quiet --config scripts/lua/luacheckrc docs presets scripts/lua src tests

# Each target is read as one file. That parses the system's headers once, and shows any name that is defined twice.
configure build-lint -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DLOCOSIM_BATCH=0 -DLOCOSIM_TESTS=ON \
  -DCMAKE_BUILD_TYPE=Debug

# So are the small programs, each with its entry point under a name of its own.
programs=$root/build-lint/tests/programs.cpp
for source in tests/fuzz/*.cpp tests/bench/*.cpp; do
  for entry in main LLVMFuzzerTestOneInput; do printf '#undef %s\n#define %s %s\n' $entry $entry "${source//[^a-z]/_}"; done
  printf '#include "%s"\n' "$root/$source"
done >"$programs"

# The batches take longest, so they go first.
units=$(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json | grep -v '/src/embedded.cpp$')
{
  grep /Unity/ <<<"$units" | sort -r
  printf '%s\n' "$programs" docs/example/*.cpp
  grep -v /Unity/ <<<"$units"
} | xargs -d '\n' -n 1 -P "$(cores)" clang-tidy -p build-lint --config-file=.clang-tidy --extra-arg="-I$root/tests" --quiet
