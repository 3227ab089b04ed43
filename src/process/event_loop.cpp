#include "process/event_loop.h"

#include <vector>

#include "process/self.h"
#include "process/uv_handle.h"

namespace ukemi {

struct EventLoop::State {
  uv_loop_t loop;
  std::vector<UvHandle<uv_signal_t>> signals;
  int interrupt_signal = 0;
  size_t offloaded = 0;
};

EventLoop::EventLoop(std::unique_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<EventLoop>> EventLoop::create() {
  auto state = std::make_unique<State>();
  UKEMI_TRY(check_uv("event loop", uv_loop_init(&state->loop)));
  return std::unique_ptr<EventLoop>(new EventLoop(std::move(state)));
}

EventLoop::~EventLoop() {
  release_interrupts();
  uv_run(handle(), UV_RUN_DEFAULT);  // Frees the closed handles.
  uv_loop_close(handle());
}

uv_loop_s* EventLoop::handle() { return &state_->loop; }

void EventLoop::wait() { uv_run(handle(), UV_RUN_ONCE); }

void EventLoop::offload(std::function<void()> work, std::function<void()> then) {
  struct Request {
    uv_work_t request;
    std::function<void()> work;
    std::function<void()> then;
    State& state;
  };
  auto* const queued = new Request{{}, std::move(work), std::move(then), *state_};
  queued->request.data = queued;
  ++state_->offloaded;
  uv_queue_work(
      handle(), &queued->request,
      [](uv_work_t* request) { static_cast<Request*>(request->data)->work(); },
      [](uv_work_t* request, int /*status*/) {
        const std::unique_ptr<Request> ended(static_cast<Request*>(request->data));
        --ended->state.offloaded;
        ended->then();
      });
}

void EventLoop::finish_offloaded_work() {
  while (state_->offloaded > 0) wait();
}

Result<> EventLoop::catch_interrupts() {
  const uv_signal_cb note = [](uv_signal_t* watcher, int signal) {
    static_cast<State*>(watcher->data)->interrupt_signal = signal;
  };
  for (const int signal : interrupt_signals()) {
    Result<UvHandle<uv_signal_t>> watcher = make_handle(uv_signal_init, handle(), state_.get());
    UKEMI_TRY(watcher);
    UKEMI_TRY(check_uv("sigaction", uv_signal_start(watcher->get(), note, signal)));
    state_->signals.push_back(*std::move(watcher));
  }
  return {};
}

void EventLoop::release_interrupts() { state_->signals.clear(); }

int EventLoop::interrupt_signal() const { return state_->interrupt_signal; }

}  // namespace ukemi
