// Runs shell commands side by side and collects what they print. Knows nothing of the graph.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "process/event_loop.h"

namespace ukemi {

// Also the code of a command that SIGINT, SIGTERM or SIGHUP has ended.
constexpr int kInterruptedExitCode = 130;

struct ChildCommand {
  std::string text;
  std::vector<std::pair<std::string, std::string>> environment;  // Set over the inherited one.
  // Shares our streams and process group. Otherwise it gets a group of its own, no input, and one
  // pipe for both output streams, and has not ended until that pipe is closed.
  bool console = false;
};

class Children {
 public:
  // The exit code is 128 + N for signal N.
  using Done = std::function<void(int exit_code, std::string output)>;

  explicit Children(EventLoop& loop);
  ~Children();

  // `done` is called from the loop.
  Result<> start(const ChildCommand& command, Done done);

  // Passes on the interrupt, or else asks each child to end, and waits. No `done` is called.
  void stop_all();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ukemi
