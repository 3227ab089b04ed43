#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "process/capture.h"

namespace ukemi {
namespace {

constexpr int kPollMilliseconds = 50;

pid_t start(const std::string& command, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const std::array<const char*, 4> words = {"/bin/sh", "-c", command.c_str(), nullptr};
  pid_t pid = -1;
  const int error = posix_spawn(&pid, words[0], &actions, &attributes,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? pid : -1;
}

// False if reading was given up before the end.
bool drain(int input, std::chrono::seconds limit, const std::atomic<bool>& cancelled,
           std::string& output) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::array<char, 4096> buffer;
  while (!cancelled && std::chrono::steady_clock::now() < deadline) {
    pollfd readable{input, POLLIN, 0};
    if (poll(&readable, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = read(input, buffer.data(), buffer.size());
    if (count == 0) return true;
    if (count > 0) output.append(buffer.data(), static_cast<size_t>(count));
  }
  return false;
}

}  // namespace

Captured capture(const std::string& command, std::chrono::seconds limit,
                 const std::atomic<bool>& cancelled) {
  Captured result;
  std::array<int, 2> ends{};
  if (cancelled || pipe2(ends.data(), O_CLOEXEC) != 0) return result;
  const pid_t pid = start(command, ends[1]);
  close(ends[1]);
  if (pid > 0) {
    const bool whole = drain(ends[0], limit, cancelled, result.output);
    if (!whole) kill(-pid, SIGKILL);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    if (whole) result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  close(ends[0]);
  return result;
}

}  // namespace ukemi
