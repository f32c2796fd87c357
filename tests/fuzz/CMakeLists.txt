# Each NAME_fuzz.cpp is a libFuzzer program, seeded from corpus/NAME; scripts/fuzz.sh runs them.

# The parsers report their coverage to libFuzzer. In other programs, the sanitizers' runtime takes those calls.
if(NOT LOCOSIM_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "LOCOSIM_FUZZ needs clang and -DLOCOSIM_SANITIZE=ON")
endif()
set(io ${PROJECT_SOURCE_DIR}/src/io)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${io}/*.cpp)
foreach(name declarations library player)
  list(APPEND parsers ${PROJECT_SOURCE_DIR}/src/controllers/script/${name}.cpp)
endforeach()
set_property(SOURCE ${parsers} TARGET_DIRECTORY locosim_core APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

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
