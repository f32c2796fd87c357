# 64-bit Windows from Debian's g++-mingw-w64-x86-64-posix: cmake --toolchain scripts/cmake/toolchain-mingw.cmake
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_PROJECT_locosim_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/toolchain-headers.cmake)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj) # a batch of sources can have more sections than a plain object file holds
