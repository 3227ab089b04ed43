// Chooses what to build when some of the requested architectures cannot be built.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "toolchain/architecture.h"

namespace ukemi {

struct PlanRequest {
  Targets requested;
  std::vector<Arch> known;  // To this nvcc, ascending.
  // What to build in place of a known architecture: itself, its `a` variant, or nothing.
  std::function<std::optional<Arch>(Arch)> usable = [](Arch arch) { return arch; };
  std::vector<Gpu> gpus;  // Get code if they have none.
  bool ptx_runs = true;   // The driver accepts this toolkit's PTX.
  bool may_lower = true;  // A card may get code made for an older architecture.
};

// Keeps every requested card and every one of `gpus` that can be kept. Sorted; may be empty.
Targets plan_targets(const PlanRequest& request);

// A card gets code compiled with another __CUDA_ARCH__, or fewer features, than was asked for.
struct Shift {
  Arch from;
  Arch to;

  bool is_downward() const { return to.number <= from.number; }
  friend bool operator==(const Shift&, const Shift&) = default;
};

std::optional<Shift> shift_for(Gpu gpu, const Targets& requested, const Targets& built);

// The cards that the targets name.
std::vector<Gpu> cards_of(const Targets& targets);

}  // namespace ukemi
