// Quicker ways to run the C++ compiler: with a precompiled header, or on another machine. Their
// diagnostics can be worded differently, so they count only when they have none.
#pragma once

#include <optional>
#include <string>

#include "accelerate/compiler_identity.h"
#include "accelerate/workbench.h"

namespace ukemi {

struct Shortcut {
  JobStep step;
  std::string product;    // If the step is remote: the file that it writes,
  std::string signature;  // and what that must hold.
  StoredHeader header;    // If it uses one.
};

// Whether DISTCC_HOSTS names machines and distcc is installed.
bool has_remote_hosts();

// The same step under distcc, if there are remote hosts and they would make the same code.
// A generated source has been preprocessed once already.
std::optional<Shortcut> remote_shortcut(JobStep step, const std::string& product,
                                        const CompilerIdentity& compiler, bool is_generated);

// For worker threads. False if the source's last compile had warnings.
bool shortcuts_may_serve(const std::string& source);

// Tries the shortcut, and runs `local` if there is none or it does not count. Says which it was.
void run_host_compiler(const Bench& bench, const std::string& source,
                       const std::optional<Shortcut>& shortcut, const JobStep& local,
                       const std::function<void(Outcome, bool by_shortcut)>& done);

}  // namespace ukemi
