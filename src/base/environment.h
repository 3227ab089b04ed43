// Reading environment variables.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "base/text.h"

namespace ukemi {

// Empty if it is not set.
inline std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The entries of a variable such as PATH.
inline std::vector<std::string> folder_list(const char* name) {
  const std::string value = environment(name);
  const std::vector<std::string_view> entries = split(value, ":");
  return {entries.begin(), entries.end()};
}

// A per-user folder: the XDG variable's value, else its default under the home folder.
inline std::string user_folder(const char* xdg_name, const char* under_home) {
  std::string value = environment(xdg_name);
  if (!value.empty()) return value;
  const std::string home = environment("HOME");
  return home.empty() ? "" : cat(home, "/", under_home);
}

}  // namespace ukemi
