#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "process/control_groups.h"
#include "process/memory.h"

namespace ukemi {

std::optional<uint64_t> usable_memory(const std::string& root) {
  const std::string machine = files::read(root + "/proc/meminfo").value_or("");
  const std::vector<std::string_view> words = split(machine, " \n");
  const auto label = std::ranges::find(words, "MemAvailable:");
  if (label == words.end() || label + 1 == words.end()) return std::nullopt;
  uint64_t bytes = parse_integer<uint64_t>(label[1]).value_or(0) * 1024;
  for (const ControlGroup& group : control_groups("memory", root)) {
    const std::string limit = group.read(group.unified ? "memory.max" : "memory.limit_in_bytes");
    bytes = std::min(bytes, parse_integer<uint64_t>(trim(limit)).value_or(bytes));
  }
  return bytes;
}

}  // namespace ukemi
