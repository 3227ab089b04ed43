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
  set_property(GLOBAL APPEND PROPERTY UKEMI_LAYERS ukemi_${name})
  target_include_directories(ukemi_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(ukemi_${name} PUBLIC ${LAYER_USES} PRIVATE ukemi_warnings ${LAYER_PRIVATE})
endfunction()

# ukemi_program(TARGET ALSO_NAMED name)
#
# Puts the program into bin/ under both names. All but the C library is linked statically, because
# loading libstdc++ takes longer than a small build's whole no-op.
function(ukemi_program target)
  cmake_parse_arguments(PROGRAM "" "ALSO_NAMED" "" ${ARGN})
  set(bin ${PROJECT_BINARY_DIR}/bin)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${bin}>)
  target_link_options(${target} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  if(NOT UKEMI_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  set(second ${bin}/${PROGRAM_ALSO_NAMED}${CMAKE_EXECUTABLE_SUFFIX})
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:${target}> ${second}
    BYPRODUCTS ${second})
endfunction()
