// Checks the set-up before a build. Changes nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/host.h"
#include "toolchain/python.h"

namespace ukemi {

struct Check {
  std::string name;
  std::string status;  // "ok", "warning" or "problem"
  std::string detail;
  std::string fix;  // Empty if all is well.

  static Check ok(std::string name, std::string detail) {
    return {std::move(name), "ok", std::move(detail)};
  }
  static Check warning(std::string name, std::string detail, std::string fix) {
    return {std::move(name), "warning", std::move(detail), std::move(fix)};
  }
  static Check problem(std::string name, std::string detail, std::string fix) {
    return {std::move(name), "problem", std::move(detail), std::move(fix)};
  }
};

using Checks = std::vector<Check>;

// Which ninja torch would get, TMPDIR and memory.
Checks check_machine();
// Python, torch, and what earlier builds left in torch_extensions.
Checks check_python(const std::optional<Python>& python);
// The toolkit against torch, the host compiler, the driver and the GPUs.
Checks check_toolchain(Host& host, const std::optional<Torch>& torch);
// Its part for the host compiler on Windows.
Checks check_msvc(Host& host, const std::optional<Toolkit>& toolkit);

}  // namespace ukemi
