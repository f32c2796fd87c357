cmake_minimum_required(VERSION 3.22)
project(locosim VERSION 1.2.0 DESCRIPTION "Simulates and tunes a game character's movement" LANGUAGES CXX)

option(LOCOSIM_TESTS "Build the tests, which need GoogleTest" OFF)
option(LOCOSIM_BENCHMARKS "Build the benchmarks, which need NLopt" OFF)
option(LOCOSIM_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(LOCOSIM_WERROR "Treat warnings in the source as errors" OFF)
option(LOCOSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # runs as fast, and builds sooner
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Compiling files in batches makes a first build several times faster. It needs file-local names to be unique.
set(LOCOSIM_BATCH 48 CACHE STRING "Source files compiled together: 1 is best while editing, and 0 means all")
set(CMAKE_UNITY_BUILD_BATCH_SIZE ${LOCOSIM_BATCH})
if(NOT LOCOSIM_BATCH EQUAL 1)
  set(CMAKE_UNITY_BUILD ON)
endif()

include(scripts/cmake/settings.cmake)
add_subdirectory(src)

if(LOCOSIM_TESTS OR LOCOSIM_BENCHMARKS OR LOCOSIM_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/packaging.cmake)
endif()
