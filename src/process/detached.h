// Work that outlives this process and must disturb nobody.
#pragma once

#include <functional>
#include <string>

namespace ukemi {

// Unless another holds the lock file, takes it and runs the shell script that `prepare` returns: in
// a session of its own, at idle priority, with none of our descriptors. The script holds the lock
// until it ends. An empty one is not run. False if the lock was not to be had.
bool start_detached(const std::string& lock_file, const std::function<std::string()>& prepare);

}  // namespace ukemi
