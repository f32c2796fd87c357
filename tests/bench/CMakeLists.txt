# Each NAME_bench.cpp is a program; scripts/bench.sh runs them.
find_library(NLOPT_LIBRARY nlopt REQUIRED)
file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS benchmarks)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ..)
  target_link_libraries(${name} PRIVATE locosim_core $<$<STREQUAL:${name},tune_bench>:${NLOPT_LIBRARY}>)
endforeach()
