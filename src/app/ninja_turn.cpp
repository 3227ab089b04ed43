#include "app/ninja_turn.h"

#include <chrono>
#include <utility>

#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "process/census.h"
#include "process/self.h"
#include "process/system.h"
#include "ui/messages.h"

namespace ukemi {
namespace {

// The names of the runs that this one is a descendant of.
constexpr const char* kCallers = "UKEMI_CALLERS";

// "PROCESS HOST MOMENT", where the moment tells two runs with one process id apart.
std::string own_name() {
  return cat(own_process_id(), ' ', machine_name(), ' ',
             std::chrono::system_clock::now().time_since_epoch().count());
}

// By the variable, which crosses containers, or by descent, which survives `env -i`.
bool is_our_caller(const std::string& holder) {
  const std::vector<std::string_view> words = split(holder, " ");
  if (words.size() < 3) return false;
  return contains(environment(kCallers), holder) ||
         (words[1] == machine_name() &&
          is_own_ancestor(parse_integer<ProcessId>(words[0]).value_or(-1)));
}

std::string describe(const std::string& holder) {
  const std::vector<std::string_view> words = split(holder, " ");
  if (words.size() < 3) return "another build";
  return cat("the build of process ", words[0], " on ", words[1]);
}

}  // namespace

void Turn::take(const Workspace& workspace, const FolderLock::Patience& patience) {
  std::string folder = workspace.state_path(kOwnStateFolder);
  if (folder == folder_) return;
  folder_ = std::move(folder);
  lock_.reset();
  const std::string name = own_name();
  Result<std::optional<FolderLock>> lock = FolderLock::take(folder_, name, patience);
  if (!lock) {
    is_shared_ = !disk_room(workspace.state_path(".")).value_or(DiskRoom()).writable;
    warning_ = cat("ukemi: warning: cannot lock ", folder_, "/lock (", lock.error().message,
                   "), so do not run two builds here at once\n");
    return;
  }
  lock_ = *std::move(lock);
  is_shared_ = !lock_;
  if (lock_) set_environment_variable(kCallers, cat(environment(kCallers), name, ';'));
}

bool Turn::await(const Workspace& workspace) {
  using Clock = std::chrono::steady_clock;
  std::optional<Clock::time_point> since;
  take(workspace, [&](const std::string& holder) {
    // A holder that could not write its name, on a full disk, may be our caller all the same.
    if (is_our_caller(holder) || (holder.empty() && !environment(kCallers).empty())) return false;
    write_stderr(cat("ukemi: waiting for ", describe(holder), " to finish in ",
                     files::real_path(workspace.state_path(".")), '\n'));
    since = since.value_or(Clock::now());
    return true;
  });
  if (since) waited_ms_ += (Clock::now() - *since) / std::chrono::milliseconds(1);
  return since.has_value();
}

bool Turn::take_if_used(const Workspace& workspace, bool wait) {
  if (!files::exists(workspace.state_path(kOwnStateFolder))) return false;
  if (wait) return await(workspace);
  take(workspace, [](const std::string& /*holder*/) { return false; });
  return false;
}

void Turn::warn_if_unlocked() { write_stderr(std::exchange(warning_, {})); }

}  // namespace ukemi
