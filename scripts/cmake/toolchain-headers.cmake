# Lends a cross build the host's header-only libraries. /usr/include itself stays off the search path, since it also
# holds the host's C library; a folder of links takes its place.
set(lent ${PROJECT_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${lent})
foreach(library CLI fmt nlohmann xsimd fast_float utf8.h utf8)
  file(CREATE_LINK /usr/include/${library} ${lent}/${library} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${lent})
list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)

file(GLOB host_packages /usr/lib/*-linux-gnu/cmake)
list(APPEND CMAKE_PREFIX_PATH /usr ${host_packages})
