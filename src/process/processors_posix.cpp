#include <uv.h>

#include <algorithm>
#include <array>
#include <climits>
#include <vector>

#include "base/normal_path.h"
#include "base/os_file.h"
#include "base/text.h"
#include "process/processors.h"

namespace ukemi {
namespace {

std::string read_or_empty(const std::string& path) {
  Result<OsFile> file = OsFile::open(path, OsFile::Mode::kRead);
  return file ? file->read_rest().value_or("") : "";
}

// "QUOTA PERIOD", where an unlimited quota is "max" or -1.
std::optional<int> parse_quota(std::string_view text) {
  const std::vector<std::string_view> words = split(text, " \n");
  if (words.size() != 2) return std::nullopt;
  const int64_t quota = parse_integer<int64_t>(words[0]).value_or(0);
  const int64_t period = parse_integer<int64_t>(words[1]).value_or(0);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::clamp<int64_t>(quota / period, 1, INT_MAX));
}

std::optional<int> quota_of(const std::string& root, std::string_view group, bool unified) {
  if (unified) return parse_quota(read_or_empty(cat(root, "/sys/fs/cgroup", group, "/cpu.max")));
  const std::string stem = cat(root, "/sys/fs/cgroup/cpu", group, "/cpu.cfs_");
  return parse_quota(read_or_empty(stem + "quota_us") + read_or_empty(stem + "period_us"));
}

}  // namespace

// Walking up to the top also serves a container that sees its own group mounted there.
std::optional<int> processor_quota(const std::string& root) {
  std::optional<int> tightest;
  const std::string groups = read_or_empty(root + "/proc/self/cgroup");
  for (std::string_view line : split(groups, "\n")) {  // NUMBER:CONTROLLERS:PATH
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    if (!controllers.empty() && !contains(cat(',', controllers, ','), ",cpu,")) continue;
    for (std::string_view group = line.substr(line.find(':') + 1);; group = parent_path(group)) {
      const std::optional<int> quota = quota_of(root, group, controllers.empty());
      if (quota) tightest = std::min(*quota, tightest.value_or(INT_MAX));
      if (group.empty()) break;
    }
  }
  return tightest;
}

int usable_processors() {
  const int allowed = static_cast<int>(uv_available_parallelism());
  return std::min(allowed, processor_quota().value_or(allowed));
}

double load_average() {
  std::array<double, 3> averages{};
  uv_loadavg(averages.data());
  return averages[0];
}

}  // namespace ukemi
