cmake_minimum_required(VERSION 3.18)
project(ukemi VERSION 0.1.0 LANGUAGES C CXX)

option(UKEMI_TESTS "Build the unit tests" OFF)
option(UKEMI_WERROR "Treat warnings as errors" OFF)
option(UKEMI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(UKEMI_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Layer.cmake)
add_subdirectory(third_party)
add_subdirectory(src)

if(UKEMI_TESTS OR UKEMI_FUZZ)
  add_subdirectory(test/fuzz)
endif()
if(UKEMI_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
