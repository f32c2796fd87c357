# 64-bit ARM Linux from Debian's g++-aarch64-linux-gnu: cmake --toolchain scripts/cmake/toolchain-aarch64.cmake
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_PROJECT_locosim_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/toolchain-headers.cmake)
