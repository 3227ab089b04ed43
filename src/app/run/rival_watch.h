// Notices a ninja under the command that is not Ukemi.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "app/run/progress_board.h"
#include "process/census.h"

namespace ukemi {

class RivalWatch {
 public:
  explicit RivalWatch(ProcessId command) : command_(command) {}

  // Its path, the first time that one is seen. One that ends within a moment may be missed.
  std::optional<std::string> look(const ProgressBoard& board, int64_t now_ms);

 private:
  ProcessId command_;
  Census census_;
  std::set<ProcessId> suspects_;
  int64_t next_ms_ = 0;
  bool found_ = false;
};

}  // namespace ukemi
