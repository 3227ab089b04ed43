# One libFuzzer program for each folder under corpus/. scripts/fuzz builds and runs them.
add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC ukemi_syntax ukemi_state ukemi_toolchain
                      PRIVATE ukemi_warnings)
target_include_directories(fuzz_targets PUBLIC .)

if(UKEMI_FUZZ)
  file(GLOB names RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corpus corpus/*)
  add_custom_target(fuzzers)
  foreach(name IN LISTS names)
    add_executable(fuzz_${name} main.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET=${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
endif()
