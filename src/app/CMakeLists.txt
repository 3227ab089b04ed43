ukemi_layer(app USES ui tools)

# One program under two names.
add_executable(ninja main.cpp)
target_link_libraries(ninja PRIVATE ukemi_app ukemi_warnings)
ukemi_program(ninja ALSO_NAMED ukemi)
