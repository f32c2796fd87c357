cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

if(LOCOSIM_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(locosim GIT_REPOSITORY ${LOCOSIM_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(locosim)
else()
  find_package(locosim 1.0 REQUIRED)
endif()

add_executable(example main.cpp)
target_link_libraries(example PRIVATE locosim::locosim)
