ukemi_layer(ui USES build)
