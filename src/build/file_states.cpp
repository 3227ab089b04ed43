#include "build/file_states.h"

namespace ukemi {

Result<> FileStates::ask_disk(NodeId node) {
  const Timed timed(workspace_.stats, "node stat");
  const Result<FileTime> time = workspace_.disk.time(workspace_.graph.path(node));
  UKEMI_TRY(time);
  const bool exists = *time != kMissing;
  states_[node] = {.time = *time,
                   .known = true,
                   .exists = exists,
                   .dirty = !exists && workspace_.graph.producer(node) == EdgeId::kNone};
  return {};
}

}  // namespace ukemi
