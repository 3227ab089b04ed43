// Questions answered by running a variant of a call. None writes outside the host's scratch folder.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "toolchain/host.h"
#include "toolchain/target_plan.h"

namespace ukemi {

enum class Depth { kFrontEnd, kAssembler };

// Whether the nvcc call's file, or `source` in its place, compiles for one architecture.
bool compiles_for(Host& host, const CompilerCall& call, Arch arch, Depth depth,
                  std::string_view source = {});

// Whether this nvcc compiles a small kernel that uses the standard library. An empty
// `host_compiler` stands for nvcc's default.
bool nvcc_works(Host& host, const std::string& nvcc, const std::string& host_compiler);

struct LostCode {
  Lowering lowering;
  std::string place;
};

// Where in the project's own files one of the lowerings leaves a kernel with nothing to do.
// An error if the file cannot be preprocessed.
Result<std::optional<LostCode>> code_lost_by(Host& host, const CompilerCall& call,
                                             const std::vector<Lowering>& lowerings);

}  // namespace ukemi
