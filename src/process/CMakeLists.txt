ukemi_layer(process USES base PRIVATE third_party::libuv)
