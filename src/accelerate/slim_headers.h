// UKEMI_FAST=slim: torch's tensors without its Python bindings and its C++ frontend.
#pragma once

#include <optional>
#include <string>

#include "accelerate/dependencies.h"
#include "accelerate/tame_call.h"
#include "accelerate/workbench.h"

namespace ukemi {

struct SlimCall {
  TameCall tame;
  Paths hidden;  // The real headers, whose change must still cause a rebuild.
};

// For worker threads. Writes the slim headers under `folder`, where they must stay.
std::optional<SlimCall> slim_call(const TameCall& tame, const std::string& folder);

// Compiles with the real headers if the slim ones fail, and does not try them again.
void compile_slim(const Bench& bench, const SlimCall& slim, const TameCall& real,
                  const std::string& plain, const std::function<void(Outcome, bool served)>& done);

}  // namespace ukemi
