find_package(GTest REQUIRED)

# Two programs, because FFTW and LibTorch must not share one.
function(kobushi_unit_tests name)
  list(TRANSFORM ARGN REPLACE "(.+)" "unit/\\1_test.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(${name} PRIVATE KOBUSHI_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

kobushi_unit_tests(signal_tests base stream audio dsp score labels metrics run events ornament score_formats checkpoint)
target_link_libraries(signal_tests PRIVATE kobushi_checkpoint kobushi_events kobushi_ornament kobushi_metrics kobushi_prep kobushi_run)
target_compile_options(signal_tests PRIVATE $<$<CONFIG:Release>:-O1>)

if(KOBUSHI_PLOTS)
  target_sources(signal_tests PRIVATE unit/chart_test.cpp)
  target_link_libraries(signal_tests PRIVATE kobushi_plot)
endif()

if(KOBUSHI_NETWORKS)
  kobushi_unit_tests(network_tests vocoder acoustic joint detector folding)
  target_link_libraries(network_tests PRIVATE kobushi_detector kobushi_joint)
  kobushi_use_torch(network_tests)
endif()

find_program(BATS bats)
if(BATS AND KOBUSHI_NETWORKS AND KOBUSHI_PLOTS)
  file(GLOB suites CONFIGURE_DEPENDS cli/*.bats)
  foreach(suite ${suites})
    cmake_path(GET suite STEM name)
    add_test(NAME ${name} COMMAND ${BATS} --print-output-on-failure ${suite})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
  endforeach()
endif()

# Always compiled, so that it cannot rot; `make fuzz` links it with libFuzzer.
add_library(fuzz_entry OBJECT fuzz/fuzz.cpp)
target_link_libraries(fuzz_entry PUBLIC kobushi_checkpoint kobushi_corpus kobushi_events kobushi_run)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()

# Built here too, so that lint sees it.
if(KOBUSHI_NETWORKS)
  add_executable(sing ../examples/library/sing.cpp)
  set_target_properties(sing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(sing PRIVATE Kobushi::kobushi)
endif()
