# How every file of the project is compiled, tests included.

# A fused multiply-add rounds once where the game rounds twice.
if(NOT MSVC)
  set(LOCOSIM_EXACT_FLOATS -ffp-contract=off)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(LOCOSIM_EXACT_FLOATS /fp:precise /clang:-ffp-contract=off)
elseif(MSVC_VERSION LESS 1930)
  set(LOCOSIM_EXACT_FLOATS /fp:strict) # /fp:precise fuses before Visual Studio 2022
else()
  set(LOCOSIM_EXACT_FLOATS /fp:precise)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

add_library(locosim_settings INTERFACE)
target_compile_options(locosim_settings INTERFACE ${LOCOSIM_EXACT_FLOATS})
target_include_directories(locosim_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(locosim_settings SYSTEM INTERFACE ${LOCOSIM_DEPENDENCY_HEADERS})
target_compile_definitions(locosim_settings INTERFACE FMT_HEADER_ONLY)
# Eigen's vector code adds in another order on each instruction set.
target_compile_definitions(locosim_settings INTERFACE EIGEN_DONT_VECTORIZE EIGEN_MPL2_ONLY)

if(WIN32)
  target_compile_definitions(locosim_settings INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()

if(MSVC)
  target_compile_options(locosim_settings INTERFACE /EHsc /bigobj /utf-8 /permissive- /Zc:__cplusplus)
  set(LOCOSIM_WARNINGS /W3)
else()
  target_compile_options(locosim_settings INTERFACE -fno-math-errno)
  set(LOCOSIM_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND LOCOSIM_WARNINGS -Wno-restrict) # GCC 12 raises it falsely inside std::string
  endif()
  if(LOCOSIM_WERROR)
    list(APPEND LOCOSIM_WARNINGS -Werror)
  endif()
endif()

if(LOCOSIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(locosim_settings INTERFACE ${sanitizers})
  target_compile_definitions(locosim_settings INTERFACE _GLIBCXX_ASSERTIONS LOCOSIM_SANITIZED)
  target_link_options(locosim_settings INTERFACE ${sanitizers})
endif()
