# Each NAME_fuzz.cpp is a libFuzzer program, seeded from corpus/NAME; scripts/fuzz.sh runs them.

if(NOT LOCOSIM_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "LOCOSIM_FUZZ needs clang and -DLOCOSIM_SANITIZE=ON")
endif()

add_library(locosim_fuzz_checks OBJECT checks.cpp)
target_link_libraries(locosim_fuzz_checks PUBLIC locosim_core)
target_compile_options(locosim_fuzz_checks PUBLIC -O0)
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE locosim_fuzz_checks)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
