# Every dependency is linked in, which keeps the program one file: Lua and libuv as objects, and the rest as headers
# alone. An installed package of any version is preferred; otherwise a pinned release is fetched.
include(FetchContent)
find_package(Threads REQUIRED)
option(LOCOSIM_FETCH "Fetch the pinned releases even where packages are installed" OFF)
set(LOCOSIM_MIRROR "" CACHE STRING "A folder or URL that holds NAME-VERSION.tar.gz for each dependency")
option(LOCOSIM_CHECKSUMS "Refuse an archive that is not the pinned release, byte for byte" ON)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW) # unpacked files are dated now, so that a new release is compiled again
endif()

# Sets `folder` to where the release is unpacked. A fifth argument is its SHA-256.
function(locosim_fetch name version url folder)
  if(ARGN AND LOCOSIM_CHECKSUMS)
    set(checksum URL_HASH SHA256=${ARGN})
  endif()
  if(LOCOSIM_MIRROR)
    set(url ${LOCOSIM_MIRROR}/${name}-${version}.tar.gz)
  endif()
  message(STATUS "Fetching ${name} ${version}; on Debian, scripts/run.sh installs its package instead")
  string(TOLOWER locosim_${name} content)
  # A SOURCE_SUBDIR that does not exist keeps the dependency's own CMake project out of this one.
  FetchContent_Declare(${content} URL ${url} ${checksum} SOURCE_SUBDIR sources-only)
  FetchContent_MakeAvailable(${content})
  set(${folder} ${${content}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(locosim_headers name version target url)
  if(NOT LOCOSIM_FETCH)
    find_package(${name} CONFIG QUIET) # with a version, a later major one would be passed over
  endif()
  if(${name}_FOUND AND TARGET ${target})
    set(folders $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    locosim_fetch(${name} ${version} ${url} folders ${ARGN})
    foreach(inner include source)
      if(IS_DIRECTORY ${folders}/${inner})
        string(APPEND folders /${inner})
        break()
      endif()
    endforeach()
  endif()
  set(LOCOSIM_DEPENDENCY_HEADERS ${LOCOSIM_DEPENDENCY_HEADERS} ${folders} PARENT_SCOPE)
endfunction()

# The versions are those of Debian 12, which the project is tested with. The checksums are those of Debian's
# unchanged source archives, except Eigen's, which is from conda-forge's recipe for the same URL.
locosim_headers(CLI11 2.1.2 CLI11::CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz)
locosim_headers(nlohmann_json 3.11.2 nlohmann_json::nlohmann_json
                https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
                d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
locosim_headers(fmt 9.1.0 fmt::fmt-header-only https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz)
locosim_headers(xsimd 8.1.0 xsimd https://github.com/xtensor-stack/xsimd/archive/refs/tags/8.1.0.tar.gz)
locosim_headers(Eigen3 3.4.0 Eigen3::Eigen https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
                8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72)
locosim_headers(FastFloat 3.9.0 FastFloat::fast_float
                https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
                a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
locosim_headers(utf8cpp 3.2.3 utf8cpp https://github.com/nemtrif/utfcpp/archive/refs/tags/v3.2.3.tar.gz)

# Some package managers, such as vcpkg, ship CLI11 compiled. Its target then carries a library and a definition.
if(TARGET CLI11::CLI11 AND NOT LOCOSIM_FETCH)
  set(LOCOSIM_CLI11 CLI11::CLI11)
endif()

# Sets `objects` to the members of a static library.
function(locosim_unpack name library objects)
  set(unpacked ${PROJECT_BINARY_DIR}/${name})
  if(NOT EXISTS ${unpacked} OR ${library} IS_NEWER_THAN ${unpacked})
    file(MAKE_DIRECTORY ${unpacked})
    execute_process(COMMAND ${CMAKE_AR} x ${library} WORKING_DIRECTORY ${unpacked} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  file(GLOB members ${unpacked}/*.o)
  set(${objects} ${members} PARENT_SCOPE)
endfunction()

# Lua must be built as C++, so that its errors unwind destructors. Debian has it so.
if(NOT LOCOSIM_FETCH AND NOT CMAKE_CROSSCOMPILING)
  find_library(LOCOSIM_LUA_LIBRARY liblua5.4-c++.a)
  find_path(LOCOSIM_LUA_HEADERS lua5.4/lua.h)
endif()
if(LOCOSIM_LUA_LIBRARY AND LOCOSIM_LUA_HEADERS)
  locosim_unpack(lua ${LOCOSIM_LUA_LIBRARY} LOCOSIM_LUA_OBJECTS)
  list(APPEND LOCOSIM_DEPENDENCY_HEADERS ${LOCOSIM_LUA_HEADERS}/lua5.4)
else()
  locosim_fetch(lua 5.4.4 https://www.lua.org/ftp/lua-5.4.4.tar.gz lua
                164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61)
  file(GLOB lua_sources ${lua}/src/*.c)
  list(FILTER lua_sources EXCLUDE REGEX "/(lua|luac|linit|liolib|loslib|loadlib)\\.c$")
  set_source_files_properties(${lua_sources} PROPERTIES LANGUAGE CXX)
  add_library(locosim_lua OBJECT ${lua_sources})
  set_target_properties(locosim_lua PROPERTIES UNITY_BUILD OFF)
  target_compile_options(locosim_lua PRIVATE -w ${LOCOSIM_EXACT_FLOATS})
  set(LOCOSIM_LUA_OBJECTS $<TARGET_OBJECTS:locosim_lua>)
  list(APPEND LOCOSIM_DEPENDENCY_HEADERS ${lua}/src)
endif()

# libuv starts a game's engine and talks to it. Its own project knows which sources each system needs.
if(NOT LOCOSIM_FETCH AND NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_library(LOCOSIM_UV_LIBRARY libuv_a.a)
endif()
if(LOCOSIM_UV_LIBRARY)
  locosim_unpack(uv ${LOCOSIM_UV_LIBRARY} LOCOSIM_UV_OBJECTS)
  set(LOCOSIM_UV_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS} rt)
else()
  locosim_fetch(libuv 1.44.2 https://github.com/libuv/libuv/archive/refs/tags/v1.44.2.tar.gz uv)
  add_subdirectory(${uv} ${PROJECT_BINARY_DIR}/uv EXCLUDE_FROM_ALL)
  set_target_properties(uv_a PROPERTIES UNITY_BUILD OFF)
  target_compile_options(uv_a PRIVATE -w)
  get_target_property(LOCOSIM_UV_SYSTEM_LIBRARIES uv_a LINK_LIBRARIES)
  set(LOCOSIM_UV_OBJECTS $<TARGET_OBJECTS:uv_a>)
  list(APPEND LOCOSIM_DEPENDENCY_HEADERS ${uv}/include)
endif()
