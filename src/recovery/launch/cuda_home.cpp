// torch checks CUDA_HOME and its major before it calls ninja under setup.py, and in a JIT build
// does not check the major at all.
#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "process/foreground.h"
#include "recovery/choices.h"
#include "recovery/launch/repairs.h"
#include "toolchain/pattern.h"
#include "toolchain/probes.h"
#include "toolchain/python.h"

namespace ukemi {
namespace {

struct Home {
  std::optional<Toolkit> toolkit;
  std::string fault;  // Empty if it works.
};

bool suits_torch(const Launch& launch, Version version) {
  return !launch.torch || version.major == launch.torch->cuda->major;
}

Home judge(const Launch& launch, const std::string& home) {
  if (home.empty()) return {.fault = "torch would find no toolkit"};
  if (!files::is_folder(home)) return {.fault = "there is no such folder"};
  if (!files::is_absolute(home)) return {.fault = "builds run in other folders"};
  std::optional<Toolkit> toolkit = toolkit_at(home);
  if (toolkit && !launch.torch) return {toolkit};
  const std::string program = home + "/bin/nvcc";
  const Nvcc* const nvcc = launch.host.nvcc(program);
  if (!toolkit && nvcc != nullptr && nvcc_works(launch.host, program, "")) {
    toolkit = nvcc->toolkit;  // Behind a wrapper.
  }
  if (!toolkit) return {.fault = "it holds no whole toolkit"};
  for (const Version version :
       {nvcc != nullptr ? nvcc->version : toolkit->version, toolkit->version}) {
    if (suits_torch(launch, version)) continue;
    return {.fault = cat("that is CUDA ", version.name(), ", and torch was built with CUDA ",
                         launch.torch->cuda->name())};
  }
  return {toolkit, files::is_program(program) ? "" : "it has no nvcc"};
}

// The toolkits that a mistyped value was meant to name, torch's very release first.
std::vector<Toolkit> meant_by(const Launch& launch, const std::string& home) {
  std::vector<Toolkit> toolkits;
  for (const std::string_view entry : split(home, kPlatform.is_windows ? ";" : ":;")) {
    std::string root = substitute(files::generic(std::string(entry)), R"(\A[\s"']+|[\s"']+\z)", "");
    root = substitute(root, R"((/+(bin(/+nvcc(\.exe)?)?|lib64|lib(/x64)?|include))?/*\z)", "");
    if (root.starts_with("~/")) root.replace(0, 1, environment("HOME"));
    if (root.empty()) continue;
    std::optional<Toolkit> toolkit =
        toolkit_at(files::is_absolute(root) ? root : files::real_path(root));
    const Nvcc* const linked = toolkit ? nullptr : launch.host.nvcc(root + "/bin/nvcc");
    if (linked != nullptr) toolkit = linked->toolkit;
    if (toolkit && suits_torch(launch, toolkit->version)) toolkits.push_back(*toolkit);
  }
  std::stable_partition(toolkits.begin(), toolkits.end(), [&](const Toolkit& toolkit) {
    return launch.torch && toolkit.version == launch.torch->cuda;
  });
  return toolkits;
}

// As a mend would choose, had nvcc been called and failed.
std::optional<Toolkit> chosen_by_mends(const Launch& launch) {
  const Site site = launch.site();
  // There nvcc cannot be tried before MSVC is loaded, and which one to load depends on it.
  if (kPlatform.is_windows) {
    for (const Toolkit& toolkit : suitable_toolkits(site)) {
      if (!toolkit.nvcc.empty()) return toolkit;
    }
    return std::nullopt;
  }
  const Result<CompilerCall> call = CompilerCall::parse("nvcc -c k.cu -o k.o");
  const Targets listed = parse_torch_arch_list(environment("TORCH_CUDA_ARCH_LIST"));
  for (const Targets& wanted : {listed, Targets()}) {
    std::optional<Toolkit> chosen;
    const auto suits = [&](const Nvcc& nvcc) {
      chosen = nvcc.toolkit;
      return std::ranges::all_of(wanted,
                                 [&](const Target& one) { return has(nvcc.known, one.code); });
    };
    Finding finding;
    if (call && offer_toolkit({.call = &*call, .site = &site}, suits, finding)) return chosen;
  }
  return std::nullopt;
}

// torch would compile with it, and link with the runtime under CUDA_HOME.
void warn_of_foreign_nvcc(const Launch& launch) {
  const std::string value = environment("PYTORCH_NVCC");
  const std::string program = extract(value, R"((\S*nvcc)\s*\z)");
  const Nvcc* const nvcc = launch.torch && !program.empty() ? launch.host.nvcc(program) : nullptr;
  if (nvcc == nullptr || suits_torch(launch, nvcc->version)) return;
  say(cat("warning: PYTORCH_NVCC is \"", value, "\" (that is CUDA ", nvcc->version.name(),
          ", and torch was built with CUDA ", launch.torch->cuda->name(), ")"));
  say(kPlatform.is_windows ? "  To fix it: set PYTORCH_NVCC=" : "  To fix it: unset PYTORCH_NVCC");
}

}  // namespace

std::optional<Toolkit> repair_cuda_home(const Launch& launch) {
  warn_of_foreign_nvcc(launch);
  const char* const variable = environment("CUDA_HOME").empty() ? "CUDA_PATH" : "CUDA_HOME";
  const bool is_set = !environment(variable).empty();
  if (!is_set && !launch.torch) return std::nullopt;
  const std::string home = torch_cuda_home();
  const Home present = judge(launch, home);
  if (present.fault.empty()) return present.toolkit;

  const std::string problem =
      is_set
          ? cat(variable, " is \"", home, "\" (", present.fault, ")")
          : cat("CUDA_HOME is not set (",
                home.empty() ? "" : cat("torch would take ", home, ", but "), present.fault, ")");
  const std::vector<Toolkit> meant = meant_by(launch, home);
  if (std::ranges::any_of(meant, [&](const Toolkit& one) {
        return one.version.major != meant.front().version.major;
      })) {
    say(cat("warning: ", problem, ", and there is no torch to choose among its toolkits by"));
    return std::nullopt;
  }
  const auto whole =
      std::ranges::find_if(meant, [](const Toolkit& one) { return !one.nvcc.empty(); });
  std::optional<Toolkit> toolkit = whole != meant.end() ? *whole : std::optional<Toolkit>();
  if (!toolkit && (launch.torch || meant.empty())) toolkit = chosen_by_mends(launch);
  if (!toolkit && !present.toolkit && !meant.empty()) toolkit = meant.front();
  if (!toolkit) {
    const std::string name = launch.torch ? cat("CUDA ", launch.torch->cuda->major) : "CUDA";
    say(cat("warning: ", problem, ", and no ", name, " toolkit was found to take its place"));
    say(cat("  To fix it: install a ", name, " toolkit and export CUDA_HOME=its folder"));
    return present.toolkit;
  }
  say(cat(problem, "; using ", toolkit->describe()));
  say("  To fix it for good: " + set_path_command("CUDA_HOME", toolkit->root));
  set_variable("CUDA_HOME", files::native(toolkit->root));
  if (kPlatform.is_windows) set_variable("CUDA_PATH", files::native(toolkit->root));
  return toolkit;
}

}  // namespace ukemi
