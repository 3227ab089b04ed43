// Running a command to its end on the calling thread, for questions put to other programs.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

namespace ukemi {

struct Captured {
  int exit_code = -1;  // -1 if it could not start, was cancelled or ran out of time.
  std::string output;  // Both streams.
};

Captured capture(const std::string& command, std::chrono::seconds limit,
                 const std::atomic<bool>& cancelled);

}  // namespace ukemi
