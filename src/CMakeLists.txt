# Each folder is a layer, and includes only those before it. Users of the library need only the first list.
set(library_layers base model sim io controllers api)
set(program_layers text picture command features)

function(locosim_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  set(sources "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${pattern})
    list(APPEND sources ${found})
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
locosim_sources(sources ${library_layers})
locosim_sources(program_sources ${program_layers})

# The platformer's lanes, and the interpreter of lowered scripts, are compiled once for each instruction set of the target.
set(lanes controllers/platformer/kernels)
set(interpreters controllers/script/lanes/kernels)
set(kernels ${interpreters}/plain.cpp)
list(FILTER sources EXCLUDE REGEX /kernels/)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(avx2_kernels ${lanes}/avx2.cpp ${interpreters}/avx2.cpp)
  list(APPEND kernels ${lanes}/sse2.cpp ${avx2_kernels} ${lanes}/avx512.cpp)
  set_property(SOURCE sim/measure/batch.cpp controllers/platformer/platformer.cpp controllers/script/lanes/machine.cpp
               PROPERTY COMPILE_DEFINITIONS LOCOSIM_X86_KERNELS)
  if(MSVC)
    set_property(SOURCE ${avx2_kernels} PROPERTY COMPILE_OPTIONS /arch:AVX2)
    set_property(SOURCE ${lanes}/avx512.cpp PROPERTY COMPILE_OPTIONS /arch:AVX512)
  else()
    set_property(SOURCE ${avx2_kernels} PROPERTY COMPILE_OPTIONS -mavx2 -mbmi)
    set_property(SOURCE ${lanes}/avx512.cpp PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mavx512bw -mavx512cd -mbmi)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
    # It runs as fast as at -O2, and builds in half the time.
    set_property(SOURCE ${interpreters}/plain.cpp PROPERTY COMPILE_OPTIONS -O1 -ftree-vectorize -Wno-psabi)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 raises these falsely inside its own _mm512_sqrt_ps.
    set_property(SOURCE ${lanes}/avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
  if(MINGW)
    # GCC does not align the stack for AVX on Windows.
    set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND kernels ${lanes}/neon.cpp)
  set_property(SOURCE sim/measure/batch.cpp controllers/platformer/platformer.cpp PROPERTY COMPILE_DEFINITIONS LOCOSIM_ARM_KERNELS)
endif()

# UBSan's checks of pointers make the rules and the kernels many times slower to compile. ASan still checks each access.
if(LOCOSIM_SANITIZE)
  set_property(SOURCE ${kernels} controllers/platformer/platformer.cpp APPEND
               PROPERTY COMPILE_OPTIONS -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
endif()

# Each kernel has flags of its own.
set_property(SOURCE ${kernels} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# windows.h defines common words, such as near, as macros for all that follows it.
if(WIN32)
  set_property(SOURCE command/console.cpp io/files/paths.cpp io/files/places.cpp io/process.cpp
               PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/presets/*.json ${PROJECT_SOURCE_DIR}/presets/*.lua *.lua *.gd *.html *.css *.js)
list(JOIN embedded "|" embedded_list)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded_list}" -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake
  DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake VERBATIM)

if(NOT PROJECT_IS_TOP_LEVEL)
  set(when_built EXCLUDE_FROM_ALL)
endif()

# Replaces the files of a list that match by their objects, which are compiled with any further options. An option set on
# the files themselves would take them out of their batches. The objects wait for no library, so no core stands idle.
function(locosim_compile_apart name list pattern)
  set(matching "")
  foreach(source IN LISTS ${list})
    string(REPLACE ${CMAKE_CURRENT_SOURCE_DIR}/ "" path ${source})
    if(path MATCHES "^(${pattern})")
      list(APPEND matching ${source})
    endif()
  endforeach()
  list(REMOVE_ITEM ${list} ${matching})
  add_library(${name} OBJECT ${when_built} ${matching})
  target_link_libraries(${name} PRIVATE locosim_settings)
  target_compile_options(${name} PRIVATE ${LOCOSIM_WARNINGS} ${ARGN})
  set(${list} ${${list}} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Code that reads options, words reports and draws runs once, so it is optimised less, which shortens a first build.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT MSVC)
  set(lightly -O1)
  set(barely -Og)
elseif(LOCOSIM_SANITIZE)
  set(lightly -O0)
  set(barely -O0)
endif()
locosim_compile_apart(locosim_presentation program_sources
  "(picture|command|features/(list|plot|regression))/|features/.*(report|picture|commands?)\\.cpp" ${lightly})
locosim_compile_apart(locosim_features program_sources "text/|features/")
locosim_sources(cli_sources cli)
locosim_compile_apart(locosim_options cli_sources "cli/(help|parser|program)" ${lightly})
target_link_libraries(locosim_options PRIVATE ${LOCOSIM_CLI11})
target_compile_definitions(locosim_options PRIVATE LOCOSIM_VERSION="${PROJECT_VERSION}")

# Lowering runs once for a script, and takes a few milliseconds.
locosim_compile_apart(locosim_lowering sources
  "controllers/script/lanes/(builder|frame|intrinsics|loops|lowering|program|values)" ${barely})

# The parsers report their coverage to libFuzzer. In other programs, the sanitizers' runtime takes those calls.
if(LOCOSIM_FUZZ)
  locosim_compile_apart(locosim_parsers sources "io/|controllers/script/" -fsanitize=fuzzer-no-link)
endif()

# Users link this, and see only include/. Lua and libuv are inside it, so they need nothing else.
add_library(locosim_library STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${kernels}
            ${LOCOSIM_LUA_OBJECTS} ${LOCOSIM_UV_OBJECTS})
add_library(locosim::locosim ALIAS locosim_library)
set_target_properties(locosim_library PROPERTIES OUTPUT_NAME locosim EXPORT_NAME locosim)
target_include_directories(locosim_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(locosim_library INTERFACE cxx_std_20)
target_link_libraries(locosim_library PUBLIC Threads::Threads ${LOCOSIM_UV_SYSTEM_LIBRARIES} PRIVATE $<BUILD_INTERFACE:locosim_settings>)
target_compile_options(locosim_library PRIVATE ${LOCOSIM_WARNINGS})

# The program and the tests link this, and see src/ too.
add_library(locosim_core STATIC ${when_built} ${program_sources})
target_link_libraries(locosim_core PUBLIC locosim_library locosim_settings)

add_executable(locosim_cli ${when_built} ${cli_sources})
target_link_libraries(locosim_cli PRIVATE locosim_core ${LOCOSIM_CLI11})
set_target_properties(locosim_cli PROPERTIES OUTPUT_NAME locosim RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# One file with nothing to install beside it, which also starts sooner.
if(MINGW)
  target_link_options(locosim_cli PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT LOCOSIM_SANITIZE)
  target_link_options(locosim_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()
