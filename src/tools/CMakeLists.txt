ukemi_layer(tools USES ui)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS browse.py)
file(READ browse.py BROWSE_SCRIPT)
configure_file(browse_script.h.in generated/tools/browse_script.h @ONLY)
target_include_directories(ukemi_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
