// Runs nvcc's steps itself: each as soon as its input is there, and none whose result is stored.
#pragma once

#include <functional>
#include <string>

#include "accelerate/nvcc_plan.h"
#include "accelerate/workbench.h"

namespace ukemi {

// `done` gets the outcome that nvcc would have had, or the reason to run nvcc after all.
void compile_in_steps(const Bench& bench, const TameCall& tame, const NvccScript& script,
                      const std::string& folder, std::function<void(Result<Outcome>)> done);

}  // namespace ukemi
