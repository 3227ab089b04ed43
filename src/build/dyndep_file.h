// Loads a dyndep file from the disk into the graph.
#pragma once

#include <vector>

#include "build/workspace.h"
#include "syntax/dyndep.h"

namespace ukemi {

inline bool awaits_dyndep(const Graph& graph, const Edge& edge) {
  return edge.dyndep != NodeId::kNone && graph.node(edge.dyndep).dyndep_pending;
}

// The file is no longer pending afterwards, even if it is bad. The entries are in manifest order.
Result<std::vector<DyndepEntry>> load_dyndep_file(Workspace& workspace, NodeId file);

}  // namespace ukemi
