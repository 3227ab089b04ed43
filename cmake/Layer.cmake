# ukemi_layer(NAME [USES layer...] [PRIVATE library...])
#
# Makes the library ukemi_NAME from every source under the current folder. A file named
# *_posix.cpp is built on POSIX systems only.
function(ukemi_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT UNIX)
    list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
  endif()
  list(TRANSFORM LAYER_USES PREPEND ukemi_)
  add_library(ukemi_${name} STATIC ${sources})
  target_include_directories(ukemi_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(ukemi_${name} PUBLIC ${LAYER_USES} PRIVATE ukemi_warnings ${LAYER_PRIVATE})
endfunction()
