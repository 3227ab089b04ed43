// Compiles a C++ file with a stored header, on another machine, or as it stands.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "accelerate/compiler_identity.h"
#include "accelerate/dependencies.h"
#include "accelerate/tame_call.h"
#include "accelerate/workbench.h"

namespace ukemi {

// Gets every file that the compile read, system headers included, if that is known.
using CompileHandler = std::function<void(Outcome, std::optional<Paths> inputs)>;

void compile_cxx(const Bench& bench, const TameCall& tame, const CompilerIdentity& compiler,
                 const std::string& folder, CompileHandler done);

}  // namespace ukemi
