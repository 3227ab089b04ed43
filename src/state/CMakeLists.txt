ukemi_layer(state USES graph)
