#include "process/self.h"

#include <uv.h>

#include <array>
#include <cstdlib>

namespace ukemi {

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

std::string machine_name() {
  std::array<char, UV_MAXHOSTNAMESIZE> name{};
  size_t size = name.size();
  uv_os_gethostname(name.data(), &size);
  return name.data();
}

}  // namespace ukemi
