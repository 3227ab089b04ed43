// The torch that a command builds against, and the Python that it lives in. Reads files only.
#pragma once

#include <optional>
#include <string>

#include "toolchain/compiler_call.h"
#include "toolchain/releases.h"

namespace ukemi {

struct Torch {
  std::string package;  // .../site-packages/torch
  std::string version;
  std::optional<Version> cuda;
  std::optional<Version> python;
  std::string prefix;  // Of the virtual or conda environment; may be empty.

  // Where pip puts NVIDIA's packages.
  std::string nvidia_packages() const;
};

std::optional<Torch> torch_at(const std::string& package);

// Where load() builds unless TORCH_EXTENSIONS_DIR is set. Empty if the user has no such folder.
std::string default_extensions_root();

// From the call's include and library folders.
std::optional<Torch> torch_of(const CompilerCall& call);

}  // namespace ukemi
