// Builds in one folder take turns. This is one run's turn.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "build/workspace.h"
#include "state/folder_lock.h"

namespace ukemi {

class Turn {
 public:
  // Returns once this run may write in the workspace's state folder. True if that took waiting, so
  // that the manifest may have changed.
  bool await(const Workspace& workspace);
  // The same, but creates nothing where no build of ours has been. Without `wait`, only if the turn
  // is free.
  bool take_if_used(const Workspace& workspace, bool wait);
  void end() { *this = {}; }

  // False while another run may be writing the logs, or nobody can.
  bool may_rewrite_logs() const { return !is_shared_; }
  int64_t waited_ms() const { return waited_ms_; }
  // Says, once, if this run is about to build without a lock.
  void warn_if_unlocked();

 private:
  void take(const Workspace& workspace, const FolderLock::Patience& patience);

  std::string folder_;
  std::optional<FolderLock> lock_;
  bool is_shared_ = false;
  int64_t waited_ms_ = 0;
  std::string warning_;
};

}  // namespace ukemi
