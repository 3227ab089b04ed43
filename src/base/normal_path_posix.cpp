#include "base/normal_path.h"

#include <algorithm>
#include <cstring>

namespace ukemi {
namespace {

// False for every path that needs work, and for a few that do not. Leading ".." are normal.
bool is_surely_normal(std::string_view path) {
  while (path.starts_with("../")) {
    path.remove_prefix(3);
    if (path.starts_with('/')) return false;
  }
  if (path.empty() || path.front() == '.' || path.back() == '/') return false;
  // '.' and '/' differ in the lowest bit only, so one test finds both "/." and "//".
  bool suspect = false;
  for (size_t i = 1; i < path.size(); ++i) {
    suspect |= (path[i - 1] == '/') & ((path[i] | 1) == '/');
  }
  return !suspect;
}

}  // namespace

std::string_view normal_path(std::string_view path, std::string& scratch) {
  if (path.empty() || is_surely_normal(path)) return path;
  scratch.assign(path.front() == '/' ? "/" : "");
  const size_t root = scratch.size();
  size_t removable = 0;  // Components that a ".." can take back.
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (part.empty() || part == ".") continue;
    if (part == ".." && removable > 0) {
      --removable;
      const size_t slash = scratch.rfind('/');
      scratch.resize(slash == std::string::npos ? 0 : std::max(slash, root));
      continue;
    }
    if (part != "..") ++removable;
    if (scratch.size() > root) scratch += '/';
    scratch += part;
  }
  if (scratch.empty()) scratch = ".";
  return scratch;
}

std::string_view parent_path(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, path.find_last_not_of('/', slash) + 1);
}

}  // namespace ukemi
