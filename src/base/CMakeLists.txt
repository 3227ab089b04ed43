ukemi_layer(base PRIVATE third_party::spdlog)
