#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "process/detached.h"

namespace ukemi {
namespace {

std::vector<int> open_descriptors() {
  std::vector<int> numbers;
  for (const std::string& path : files::list("/dev/fd")) {
    numbers.push_back(parse_integer<int>(files::name(path)).value_or(-1));
  }
  return numbers;
}

void become_idle() {
  setpriority(PRIO_PROCESS, 0, 19);
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  constexpr int kOneProcess = 1;
  constexpr int kIdleDiskClass = 3 << 13;
  syscall(SYS_ioprio_set, kOneProcess, 0, kIdleDiskClass);
  // A new session is a new scheduling group, which would get a full share whatever its members ask.
  const int group = open("/proc/self/autogroup", O_WRONLY | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(group, "19", 2);
}

// After fork() in a program with threads: system calls only.
[[noreturn]] void become_script(const char* script, int lock, const std::vector<int>& descriptors) {
  setsid();
  if (fork() != 0) _exit(0);
  become_idle();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(lock, STDIN_FILENO);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  for (const int descriptor : descriptors) {
    if (descriptor > STDERR_FILENO) close(descriptor);
  }
  if (chdir("/") == 0) execl("/bin/sh", "sh", "-c", script, nullptr);
  _exit(1);
}

}  // namespace

bool start_detached(const std::string& lock_file, const std::function<std::string()>& prepare) {
  const int lock = open(lock_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0) return false;
  const bool locked = flock(lock, LOCK_EX | LOCK_NB) == 0;
  if (const std::string script = locked ? prepare() : ""; !script.empty()) {
    const std::vector<int> descriptors = open_descriptors();
    const pid_t child = fork();
    if (child == 0) become_script(script.c_str(), lock, descriptors);
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  close(lock);
  return locked;
}

}  // namespace ukemi
