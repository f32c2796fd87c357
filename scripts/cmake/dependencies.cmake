# Every dependency is used as headers alone, which keeps the program one file. An installed package is preferred;
# otherwise its pinned release is fetched.
include(FetchContent)
find_package(Threads REQUIRED)
option(LOCOSIM_FETCH "Fetch the pinned releases even where packages are installed" OFF)
set(LOCOSIM_MIRROR "" CACHE STRING "A folder or URL that holds NAME-VERSION.tar.gz for each dependency")

function(locosim_headers name version target url)
  if(NOT LOCOSIM_FETCH)
    find_package(${name} CONFIG QUIET) # with a version, a later major one would be passed over
  endif()
  if(${name}_FOUND)
    set(folders $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    if(LOCOSIM_MIRROR)
      set(url ${LOCOSIM_MIRROR}/${name}-${version}.tar.gz)
    endif()
    message(STATUS "Fetching ${name} ${version}; on Debian, scripts/run.sh installs its package instead")
    string(TOLOWER locosim_${name} content)
    # A SOURCE_SUBDIR that does not exist keeps the dependency's own CMake project out of this one.
    FetchContent_Declare(${content} URL ${url} SOURCE_SUBDIR headers-only DOWNLOAD_EXTRACT_TIMESTAMP OFF)
    FetchContent_MakeAvailable(${content})
    set(folders ${${content}_SOURCE_DIR})
    foreach(inner include source)
      if(IS_DIRECTORY ${folders}/${inner})
        string(APPEND folders /${inner})
        break()
      endif()
    endforeach()
  endif()
  set(LOCOSIM_DEPENDENCY_HEADERS ${LOCOSIM_DEPENDENCY_HEADERS} ${folders} PARENT_SCOPE)
endfunction()

# The versions are those of Debian 12, which the project is tested with.
locosim_headers(CLI11 2.1.2 CLI11::CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz)
locosim_headers(nlohmann_json 3.11.2 nlohmann_json::nlohmann_json
                https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz)
locosim_headers(fmt 9.1.0 fmt::fmt-header-only https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz)
locosim_headers(xsimd 8.1.0 xsimd https://github.com/xtensor-stack/xsimd/archive/refs/tags/8.1.0.tar.gz)
locosim_headers(Eigen3 3.4.0 Eigen3::Eigen https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz)
locosim_headers(FastFloat 3.9.0 FastFloat::fast_float
                https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz)
locosim_headers(utf8cpp 3.2.3 utf8cpp https://github.com/nemtrif/utfcpp/archive/refs/tags/v3.2.3.tar.gz)
