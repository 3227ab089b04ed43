ukemi_layer(syntax USES graph)
