#include "build/file_states.h"

#include <algorithm>

#include "process/parallel.h"
#include "process/processors.h"

namespace ukemi {

void FileStates::note(NodeId node, FileTime time) {
  const bool exists = time != kMissing;
  states_[node] = {.time = time,
                   .known = true,
                   .exists = exists,
                   .dirty = !exists && workspace_.graph.producer(node) == EdgeId::kNone};
}

Result<> FileStates::ask_disk(NodeId node) {
  const Timed timed(workspace_.stats, "node stat");
  const Result<FileTime> time = workspace_.disk.time(workspace_.graph.path(node));
  UKEMI_TRY(time);
  note(node, *time);
  return {};
}

void FileStates::learn_ahead(std::span<const NodeId> nodes) {
  constexpr size_t kFilesPerThread = 1000;  // Fewer would not repay starting it.
  constexpr size_t kMostThreads = 8;        // More would fight over the kernel's directory cache.
  const Timed timed(workspace_.stats, "stat ahead");
  states_.grow_to(workspace_.graph.node_count());
  const size_t threads = std::min(
      {nodes.size() / kFilesPerThread, kMostThreads, static_cast<size_t>(usable_processors())});
  run_in_parallel(nodes.size(), threads, [&](size_t begin, size_t end) {
    for (const NodeId node : nodes.subspan(begin, end - begin)) {
      if (states_[node].known) continue;
      const Result<FileTime> time = workspace_.disk.time(workspace_.graph.path(node));
      if (time) note(node, *time);
    }
  });
}

}  // namespace ukemi
