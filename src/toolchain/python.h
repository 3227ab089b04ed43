// The Python that the user would run, asked without importing torch.
#pragma once

#include <optional>
#include <string>

#include <vector>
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

// The Python installation that torch's virtual environment was made from. Empty if it is in none.
std::string base_python(const Torch& torch);

// Where Pythons of any version may be installed, torch's own first.
std::vector<std::string> python_prefixes(const Host& host, const std::optional<Torch>& torch);

// CUDA_HOME as torch would settle on it. Empty if it would find none.
std::string torch_cuda_home();

}  // namespace ukemi
