// Finds what is wrong with an nvcc call that succeeds. Runs beside the compile, on another thread.
#pragma once

#include <string>
#include <vector>

#include "recovery/report.h"
#include "toolchain/host.h"

namespace ukemi {

// Equal for calls that would get the same warnings.
std::string inspection_key(const CompilerCall& call);

std::vector<Warning> inspect(Host& host, const CompilerCall& call, bool extension_build);

}  // namespace ukemi
