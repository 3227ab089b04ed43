// The Python that the user would run, asked without importing torch.
#pragma once

#include <optional>
#include <string>

#include "toolchain/host.h"

namespace ukemi {

struct Python {
  std::string program;
  std::string version;
  std::string include;
  std::optional<Torch> torch;
};

// The first `python`, else `python3`, on PATH.
std::optional<Python> find_python(Host& host);

// CUDA_HOME as torch would settle on it. Empty if it would find none.
std::string torch_cuda_home();

}  // namespace ukemi
