ukemi_layer(graph USES base)
