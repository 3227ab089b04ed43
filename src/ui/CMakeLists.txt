ukemi_layer(ui USES build)
# GCC 12 takes a long message for a short one when it is moved into a Result.
set_source_files_properties(status_format.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>")
