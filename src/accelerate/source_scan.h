// What can be told about a source's use of torch from its text, without a compiler.
#pragma once

#include <optional>
#include <string>

#include "accelerate/tame_call.h"

namespace ukemi {

// The #include lines of library headers that the source begins with, up to torch's. They may stand
// in a header beside it that it begins with. Nothing if anything else comes before torch's.
std::optional<std::string> leading_includes(const TameCall& tame);

// Whether the source or a header of its project includes all of torch, and none of them names
// anything that slim headers lack.
bool may_use_slim_headers(const TameCall& tame);

}  // namespace ukemi
