// The files that targets are built from, for `inputs` and `multi-inputs`.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace ukemi {

// Each once, after those that it is built from. Phony outputs are left out.
std::vector<NodeId> list_inputs(const Graph& graph, std::span<const NodeId> targets);

}  // namespace ukemi
