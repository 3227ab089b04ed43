// The C++ compilers on this machine, and the C++ library that Python would load.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/host.h"

namespace ukemi {

struct HostCompiler {
  std::string path;
  bool is_clang = false;
  int major = 0;
  int library = 0;  // The gcc release whose libstdc++ it compiles against.

  std::string describe() const;  // "/usr/bin/g++-12 (gcc 12)"
};

// Nothing if the program cannot preprocess C++.
std::optional<HostCompiler> identify_compiler(Host& host, const std::string& program);

// gcc before clang, newest first.
std::vector<HostCompiler> find_compilers(Host& host, const std::optional<Torch>& torch);

// Whether the libstdc++ of torch's Python has all that this compiler's objects may need.
bool python_can_load(const HostCompiler& compiler, const std::optional<Torch>& torch);

}  // namespace ukemi
