ukemi_layer(toolchain USES process PRIVATE third_party::re2)
