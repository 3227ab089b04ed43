// Collects a BuildTrace while the build runs.
#pragma once

#include <cstdint>
#include <vector>

#include "build/trace.h"
#include "graph/graph.h"

namespace ukemi {

class Tracer {
 public:
  explicit Tracer(const Graph& graph) : graph_(graph) {}

  // For the figures that need no collecting.
  BuildTrace& totals() { return trace_; }

  // Its `output` is filled in later, if it is kept.
  void note_run(EdgeId edge, TracedRun run);
  void note_memory(MemoryReading reading);
  // Also for phony edges, since chains lead through them.
  void note_end(EdgeId edge);

  // The earliest of `latest` and the starts of the edge's runs that have ended.
  int64_t first_start_ms(EdgeId edge, int64_t latest) const;

  BuildTrace finish() const;

 private:
  struct Link {
    int64_t first_start_ms = -1;
    int64_t last_end_ms = -1;
    int64_t running_ms = 0;  // Of all its runs: less than the span if it has waited between them.
    int64_t chain_ms = 0;    // Of the longest chain that ends with this edge.
    EdgeId previous = EdgeId::kNone;
  };

  const Graph& graph_;
  BuildTrace trace_;
  std::vector<std::pair<EdgeId, TracedRun>> runs_;
  IdVector<EdgeId, Link> links_;
  EdgeId end_of_longest_ = EdgeId::kNone;
  int64_t reading_gap_ms_ = 1;
};

}  // namespace ukemi
