// The NVIDIA driver, loaded at run time.
#pragma once

#include <optional>
#include <vector>

#include "toolchain/releases.h"

namespace ukemi {

struct Driver {
  std::optional<Version> version;  // The newest CUDA whose PTX it accepts.
  std::vector<Gpu> gpus;           // Distinct and ascending. Obeys CUDA_VISIBLE_DEVICES.
};

// Empty where there is no driver. Takes a quarter of a second where there is one.
Driver ask_driver();

}  // namespace ukemi
