// The libuv loop on which a build waits: for children, for signals, and for work on other threads.
#pragma once

#include <functional>
#include <memory>

#include "base/result.h"

struct uv_loop_s;

namespace ukemi {

class EventLoop {
 public:
  static Result<std::unique_ptr<EventLoop>> create();
  ~EventLoop();

  // Blocks until something has happened, and runs its callbacks.
  void wait();

  // Runs `work` on another thread, and afterwards `then` on this one. The first call starts the
  // threads.
  void offload(std::function<void()> work, std::function<void()> then);
  void finish_offloaded_work();

  // Between these two, the interrupt_signals() are noted instead of ending the process.
  Result<> catch_interrupts();
  void release_interrupts();
  int interrupt_signal() const;  // 0 if none has come.

  uv_loop_s* handle();

 private:
  struct State;
  explicit EventLoop(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace ukemi
