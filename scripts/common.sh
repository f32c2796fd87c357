# shellcheck shell=bash
# Shared by the scripts: the project's root, installing Debian packages, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake make libcli11-dev nlohmann-json3-dev libfmt-dev libxsimd-dev libeigen3-dev libutfcpp-dev
  libfast-float-dev liblua5.4-dev)

say() { printf '%s\n' "$*" >&2; }

cores() { getconf _NPROCESSORS_ONLN; }

# need PACKAGE...: installs those that are missing, and says so.
need() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "This is not Debian, so nothing is installed for you. If a step fails, install the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | sort) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Packages are missing. As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  quietly "${apt[@]}" update || say "The package lists could not be updated; trying those already here."
  if ! quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; then
    say "They could not be installed. As root, run: apt-get install ${missing[*]}"
    exit 2
  fi
}

# quietly COMMAND...: shows its output, on standard error, only if it fails. Standard input is left for the caller.
quietly() {
  local log
  log=$("$@" 2>&1 </dev/null) || { say "$log"; return 2; }
}

# lua_mirror: prints a value for LOCOSIM_MIRROR that holds Lua's source, which a cross build needs. Debian keeps the
# release unchanged. If apt cannot get it, this prints nothing, and CMake then asks lua.org.
lua_mirror() {
  local folder=$root/build-cross/mirror
  if [[ ! -s $folder/lua-5.4.4.tar.gz ]]; then
    mkdir -p "$folder/lists/partial"
    echo 'deb-src http://deb.debian.org/debian bookworm main' >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    (cd "$folder" && quietly "${apt[@]}" update && quietly "${apt[@]}" source --download-only --tar-only lua5.4 &&
      mv lua5.4_5.4.4.orig.tar.gz lua-5.4.4.tar.gz) || return 0
  fi
  echo "$folder"
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  local folder=$1
  shift
  quietly cmake -S "$root" -B "$folder" "$@"
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  quietly cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" ${1:+--target} "$@"
}

# build_program: an optimised build/locosim.
build_program() {
  need "${build_packages[@]}"
  [[ -x $root/build/locosim ]] || say "Building locosim; the first time takes a minute or two."
  if ! grep -qs '^CMAKE_BUILD_TYPE:STRING=Release$' "$root/build/CMakeCache.txt" || [[ ! -x $root/build/locosim ]]; then
    configure "$root/build" -DCMAKE_BUILD_TYPE=Release
  fi
  compile "$root/build" locosim_cli
}
