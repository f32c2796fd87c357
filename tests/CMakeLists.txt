if(LOCOSIM_TESTS)
  find_package(GTest REQUIRED)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
  add_executable(locosim_tests ${test_sources})
  math(EXPR batch "${LOCOSIM_BATCH} / 2") # nothing else is left to compile meanwhile
  set_target_properties(locosim_tests PROPERTIES UNITY_BUILD_BATCH_SIZE ${batch})
  target_include_directories(locosim_tests PRIVATE .)
  target_link_libraries(locosim_tests PRIVATE locosim_core GTest::gmock GTest::gtest_main)
  target_compile_options(locosim_tests PRIVATE -O0) # the code under test keeps its own level
  set_property(SOURCE support/sandbox.cpp PROPERTY COMPILE_DEFINITIONS
    LOCOSIM_PROGRAM="$<TARGET_FILE:locosim_cli>" LOCOSIM_ROOT="${PROJECT_SOURCE_DIR}")
  add_executable(locosim_stand_in engine/stand_in.cpp $<TARGET_OBJECTS:locosim_options>)
  target_link_libraries(locosim_stand_in PRIVATE locosim_core ${LOCOSIM_CLI11})
  set_target_properties(locosim_stand_in PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(locosim_tests locosim_cli locosim_stand_in)
  include(GoogleTest)
  gtest_discover_tests(locosim_tests DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endif()

if(LOCOSIM_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(LOCOSIM_FUZZ)
  add_subdirectory(fuzz)
endif()
