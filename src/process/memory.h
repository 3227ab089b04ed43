// How much memory a build may use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ukemi {

// In bytes: what the machine has available, or the tightest limit of this process's control groups.
// `root` goes before the paths under /proc and /sys.
std::optional<uint64_t> usable_memory(const std::string& root = "");

}  // namespace ukemi
