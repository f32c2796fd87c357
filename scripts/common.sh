# shellcheck shell=bash
# Shared by the scripts: the project's root, installing Debian packages, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_packages=(g++ cmake make libcli11-dev nlohmann-json3-dev libfmt-dev libxsimd-dev libeigen3-dev libutfcpp-dev
  libfast-float-dev liblua5.4-dev libuv1-dev)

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

# debian_archive: prints the address from which apt gets this machine's packages.
debian_archive() {
  # shellcheck disable=SC2016 # apt fills it in
  apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '/debian/?$' | sed -n 1p
}

# source_mirror: prints a value for LOCOSIM_MIRROR that holds the sources of Lua and libuv, which a cross build needs.
# Debian keeps the releases unchanged. If apt cannot get them, this prints nothing, and CMake then asks their makers.
source_mirror() {
  local folder=$root/build-cross/mirror
  if [[ ! -s $folder/libuv-1.44.2.tar.gz ]]; then
    mkdir -p "$folder/lists/partial"
    echo "deb-src $(debian_archive) bookworm main" >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder")
    (cd "$folder" && quietly "${apt[@]}" update && quietly "${apt[@]}" source --download-only --tar-only lua5.4 libuv1 &&
      mv lua5.4_5.4.4.orig.tar.gz lua-5.4.4.tar.gz && mv libuv1_1.44.2.orig.tar.gz libuv-1.44.2.tar.gz) || return 0
  fi
  echo "$folder"
}

# need_godot: leaves $GODOT as it is, if it is set. Debian 12 has only Godot 3, so otherwise this unpacks Godot 4 and its
# libraries from Debian unstable into .cache/godot, installs nothing, and points $GODOT there.
need_godot() {
  [[ -z ${GODOT:-} ]] || return 0
  local folder=$root/.cache/godot
  export GODOT=$folder/godot
  [[ ! -x $GODOT ]] || return 0
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian, so Godot 4 is not fetched for you. Set GODOT to its path."
    exit 2
  fi
  say "Unpacking Godot 4 into $folder"
  need debian-archive-keyring
  mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial" "$folder/files"
  touch "$folder/apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_archive) unstable main" \
    >"$folder/apt/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::State::Status=$folder/apt/status" -o "Dir::Cache=$folder/apt")
  quietly "${apt[@]}" update
  quietly "${apt[@]}" install -y --download-only --no-install-recommends godot
  find "$folder/apt/archives" -name '*.deb' -exec dpkg-deb -x {} "$folder/files" \;
  rm -r "${folder:?}/apt"
  local libraries
  libraries=$folder/files/usr/lib/$(uname -m)-linux-gnu
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$(find "$libraries" -name 'ld-linux-*.so.?')" \
    "$libraries:$libraries/pulseaudio" "$folder/files/usr/bin/godot" >"$GODOT"
  chmod +x "$GODOT"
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
  [[ -x $root/build/locosim ]] || say "Building locosim; the first time takes two or three minutes."
  if ! grep -qs '^CMAKE_BUILD_TYPE:STRING=Release$' "$root/build/CMakeCache.txt" || [[ ! -x $root/build/locosim ]]; then
    configure "$root/build" -DCMAKE_BUILD_TYPE=Release
  fi
  compile "$root/build" locosim_cli
}
