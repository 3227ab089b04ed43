ukemi_layer(toolchain USES process PRIVATE third_party::re2)
target_compile_definitions(ukemi_toolchain PRIVATE UKEMI_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
