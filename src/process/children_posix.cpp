// uv_spawn is not used: it forks, which costs in proportion to the heap, and it cannot give a child
// a process group without taking the terminal from it.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <list>

#include "process/children.h"
#include "process/uv_handle.h"

namespace ukemi {
namespace {

Error fatal_error(std::string_view call, int code) {
  return {cat(call, ": ", std::strerror(code)), code, true};
}

int exit_code_of(int status) {
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  const int signal = WTERMSIG(status);
  const bool interrupt = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
  return interrupt ? kInterruptedExitCode : 128 + signal;
}

class Environment {
 public:
  explicit Environment(const ChildCommand& command) {
    if (command.environment.empty()) return;
    for (char** entry = environ; *entry != nullptr; ++entry) entries_.emplace_back(*entry);
    for (const auto& [name, value] : command.environment) {
      const std::string prefix = name + '=';
      std::erase_if(entries_, [&](const std::string& entry) { return entry.starts_with(prefix); });
      entries_.push_back(prefix + value);
    }
    for (std::string& entry : entries_) pointers_.push_back(entry.data());
    pointers_.push_back(nullptr);
  }

  char* const* pointers() const { return pointers_.empty() ? environ : pointers_.data(); }

 private:
  std::vector<std::string> entries_;
  std::vector<char*> pointers_;
};

Result<pid_t> spawn_shell(const ChildCommand& command, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  short flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
  if (!command.console) {
    flags |= POSIX_SPAWN_SETPGROUP;
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  }
  posix_spawnattr_setflags(&attributes, flags);

  const std::array<const char*, 4> arguments = {"/bin/sh", "-c", command.text.c_str(), nullptr};
  pid_t pid = 0;
  const int failure =
      posix_spawn(&pid, arguments[0], &actions, &attributes,
                  const_cast<char* const*>(arguments.data()), Environment(command).pointers());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return fatal_error("posix_spawn", failure);
  return pid;
}

}  // namespace

class Children::State {
 public:
  explicit State(EventLoop& loop) : loop_(loop) {}

  Result<> start(const ChildCommand& command, Done done) {
    UKEMI_TRY(watch_exits());
    Child& child = children_.emplace_back(Child{this, command.console, std::move(done)});
    const Result<pid_t> pid =
        command.console ? spawn_shell(command, -1) : spawn_piped(command, child);
    if (!pid) {
      children_.pop_back();
      return pid.error();
    }
    child.pid = *pid;
    return {};
  }

  void stop_all() {
    const int signal = loop_.interrupt_signal() != 0 ? loop_.interrupt_signal() : SIGTERM;
    for (Child& child : children_) {
      // A console job is in our group, and has had the terminal's signal as we have.
      if (!child.console) kill(-child.pid, signal);
      child.pipe.reset();
    }
    for (const Child& child : children_) waitpid(child.pid, nullptr, 0);
    children_.clear();
  }

 private:
  struct Child {
    State* owner;
    bool console;
    Done done;
    pid_t pid = 0;
    UvHandle<uv_pipe_t> pipe;  // Until its end has been read.
    std::string output;
  };

  Result<> watch_exits() {
    if (exits_) return {};
    Result<UvHandle<uv_signal_t>> watcher = make_handle(uv_signal_init, loop_.handle(), this);
    UKEMI_TRY(watcher);
    exits_ = *std::move(watcher);
    sigset_t signals;  // Whoever started us may have blocked it.
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    const uv_signal_cb on_exit = [](uv_signal_t* handle, int /*signal*/) {
      static_cast<State*>(handle->data)->reap();
    };
    return check_uv("sigaction", uv_signal_start(exits_.get(), on_exit, SIGCHLD));
  }

  Result<pid_t> spawn_piped(const ChildCommand& command, Child& child) {
    Result<UvHandle<uv_pipe_t>> pipe = make_handle(uv_pipe_init, loop_.handle(), &child, 0);
    UKEMI_TRY(pipe);
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) < 0) return fatal_error("pipe", errno);
    child.pipe = *std::move(pipe);
    Result<> reading = check_uv("pipe", uv_pipe_open(child.pipe.get(), ends[0]));
    if (reading) {
      auto* const stream = reinterpret_cast<uv_stream_t*>(child.pipe.get());
      reading = check_uv("pipe", uv_read_start(stream, lend_buffer, on_read));
    }
    Result<pid_t> pid = reading ? spawn_shell(command, ends[1]) : reading.error();
    close(ends[1]);
    return pid;
  }

  static void lend_buffer(uv_handle_t* pipe, size_t /*suggested*/, uv_buf_t* buffer) {
    *buffer = uv_buf_init(static_cast<Child*>(pipe->data)->owner->buffer_.get(), kBufferSize);
  }

  static void on_read(uv_stream_t* pipe, ssize_t count, const uv_buf_t* buffer) {
    Child& child = *static_cast<Child*>(pipe->data);
    if (count >= 0) {
      child.output.append(buffer->base, count);
      return;
    }
    child.pipe.reset();
    child.owner->reap();
  }

  // A child stays unreaped while its pipe is open, so that its group's number is not reused.
  void reap() {
    for (auto child = children_.begin(); child != children_.end();) {
      int status = 0;
      if (child->pipe || child->pid == 0 || waitpid(child->pid, &status, WNOHANG) <= 0) {
        ++child;
        continue;
      }
      child->done(exit_code_of(status), std::move(child->output));
      child = children_.erase(child);
    }
  }

  static constexpr unsigned kBufferSize = 64U << 10;

  EventLoop& loop_;
  UvHandle<uv_signal_t> exits_;
  std::list<Child> children_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kBufferSize);
};

Children::Children(EventLoop& loop) : state_(std::make_unique<State>(loop)) {}

Children::~Children() { stop_all(); }

Result<> Children::start(const ChildCommand& command, Done done) {
  return state_->start(command, std::move(done));
}

void Children::stop_all() { state_->stop_all(); }

}  // namespace ukemi
