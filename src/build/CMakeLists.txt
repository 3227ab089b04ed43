ukemi_layer(build USES syntax state process)
