#include "base/win32.h"
#include "process/detached.h"
#include "process/launch_windows.h"

namespace ukemi {

// The lock is an open file that is shared with nobody, and that the command inherits.
bool start_detached(const std::string& lock_file, const std::function<std::string()>& prepare) {
  const Handle lock(CreateFileW(wide_path(lock_file).c_str(), GENERIC_WRITE, 0, nullptr,
                                OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!lock) return false;
  const std::string command = prepare();
  if (command.empty()) return true;
  const auto program = Launched::start({.command = command, .output = lock.get(), .fenced = false});
  if (program) SetPriorityClass((*program)->process(), IDLE_PRIORITY_CLASS);
  return true;
}

}  // namespace ukemi
