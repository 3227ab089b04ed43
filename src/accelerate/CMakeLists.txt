ukemi_layer(accelerate USES toolchain)
