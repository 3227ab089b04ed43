// The doctor's checks of the toolkit, the host compiler, the driver and the GPUs.
#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "recovery/choices.h"
#include "recovery/doctor/doctor.h"
#include "recovery/errors.h"
#include "recovery/examination.h"
#include "recovery/msvc_choice.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

// Has the preprocessor run as in a build, and the rules explain it if that fails.
std::optional<Check> try_command(const std::string& name, const Site& site,
                                 const std::string& command) {
  Captured result = site.host->run(command);
  if (result.failure && kPlatform.is_windows)
    result.output = cat(kProgramNotFound, result.failure->message);
  if (result.exit_code == 0) return std::nullopt;
  Explanation explanation;
  if (const Result<CompilerCall> call = CompilerCall::parse(command)) {
    const EditedCall edited{.call = *call};
    explanation =
        examine({result.output, result.exit_code, &*call, &site}, {.edited = &edited}).explanation;
  }
  if (!explanation.problem.empty())
    return Check::problem(name, explanation.problem, explanation.fix);
  return Check::problem(name, first_error(result.output), "run this to see more: " + command);
}

Check check_nvcc(const Site& site) {
  const std::string compiler = environment("CC");
  // On Windows all else needs MSVC, which has checks of its own.
  const std::string command = kPlatform.is_windows
                                  ? quote_word(files::native(site.nvcc)) + " --version"
                                  : cat(site.nvcc, compiler.empty() ? "" : " -ccbin " + compiler,
                                        " -E -x cu /dev/null -o /dev/null");
  if (std::optional<Check> failed = try_command("toolkit", site, command)) return *failed;
  const Nvcc* const nvcc = site.host->nvcc(site.nvcc);
  if (nvcc == nullptr)
    return Check::problem("toolkit", site.nvcc + " is no nvcc",
                          "export CUDA_HOME=a toolkit's folder");
  const std::string detail = cat(files::native(site.nvcc), " is CUDA ", nvcc->version.name());
  if (cuda_major(site) == nvcc->version.major) {
    if (kPlatform.is_windows) return Check::ok("toolkit", detail);
    const CudaRelease& release = release_of(nvcc->version);
    return Check::ok("toolkit",
                     cat(detail, ", and accepts its host compiler (gcc up to ", release.newest_gcc,
                         ", clang up to ", release.newest_clang, ")"));
  }
  std::vector<Toolkit> others = suitable_toolkits(site);
  std::erase_if(others, [](const Toolkit& toolkit) { return toolkit.nvcc.empty(); });
  const std::string major = cat(cuda_major(site).value_or(0));
  return Check::problem(
      "toolkit", cat(detail, ", and torch needs CUDA ", major),
      others.empty() ? cat("install a CUDA ", major, " toolkit and export CUDA_HOME=its folder")
                     : set_path_command("CUDA_HOME", others.front().root));
}

Check check_cxx(const Site& site) {
  constexpr int kOldestForTorch = 9;
  const auto failed =
      try_command("compiler", site, site.cxx + " -x c++ -std=c++17 -E /dev/null -o /dev/null");
  if (failed) return *failed;
  const std::optional<HostCompiler> compiler = identify_compiler(*site.host, site.cxx);
  if (!compiler) return Check::ok("compiler", site.cxx + " runs");
  if (compiler->library != 0 && compiler->library < kOldestForTorch) {
    return Check::problem("compiler", compiler->describe() + " is too old for torch",
                          "install gcc 9 or newer, and export CC and CXX");
  }
  if (python_can_load(*compiler, site.torch)) return Check::ok("compiler", compiler->describe());
  return Check::warning("compiler",
                        compiler->describe() + " is newer than the libstdc++ that Python loads",
                        "conda install -c conda-forge libstdcxx-ng, or export CXX=an older g++");
}

Check check_driver(Host& host, Version toolkit) {
  const std::optional<Version> driver = host.driver().version;
  if (!driver)
    return Check::warning("driver", "there is no NVIDIA driver here",
                          "run the extension on a machine that has one");
  const std::string detail = cat("the driver runs CUDA up to ", driver->name());
  if (*driver >= toolkit) return Check::ok("driver", detail);
  const std::string fix =
      cat("use a toolkit no newer than CUDA ", driver->name(), ", or have the driver updated");
  if (driver->major < toolkit.major)
    return Check::problem("driver", cat(detail, ", not ", toolkit.name()), fix);
  return Check::warning("driver", detail + ", so this toolkit's PTX will not run", fix);
}

Check check_gpus(Host& host, const Nvcc& nvcc) {
  const std::vector<Gpu> gpus = host.gpus();
  const std::string list = environment("TORCH_CUDA_ARCH_LIST");
  const Targets listed = parse_torch_arch_list(list);
  const std::string set_list =
      cat("export TORCH_CUDA_ARCH_LIST=\"", gpus.empty() ? "8.6;9.0" : gpu_names(gpus), "\"");
  if (listed.empty() && matches(list, R"(\A[^A-Za-z]*\d)")) {
    return Check::problem("gpus", cat("torch will not accept TORCH_CUDA_ARCH_LIST=\"", list, "\""),
                          set_list);
  }
  for (const Gpu gpu : gpus) {
    if (!has(nvcc.known, Arch{gpu})) {
      const std::string releases = releases_with({gpu});
      return Check::problem("gpus",
                            cat("nvcc ", nvcc.version.name(), " does not know GPU ", gpu_name(gpu)),
                            cat("install ", releases.empty() ? "a newer CUDA" : releases,
                                ", and a torch built with it"));
    }
    if (!listed.empty() && !target_for(gpu, listed, host.ptx_runs(nvcc.version))) {
      return Check::problem("gpus", cat("TORCH_CUDA_ARCH_LIST has nothing for GPU ", gpu_name(gpu)),
                            set_list);
    }
  }
  for (const Target& target : listed) {
    if (has(nvcc.known, target.code)) continue;
    return Check::warning("gpus",
                          cat("TORCH_CUDA_ARCH_LIST has sm_", target.code.name(), ", which nvcc ",
                              nvcc.version.name(), " does not know"),
                          set_list);
  }
  if (list.empty() && host.driver().gpus.empty()) {
    return Check::problem("gpus", "no GPU is visible, so torch needs TORCH_CUDA_ARCH_LIST",
                          set_list);
  }
  return Check::ok("gpus", cat("nvcc can build for ", gpus.empty() ? list : gpu_names(gpus)));
}

}  // namespace

Checks check_toolchain(Host& host, const std::optional<Torch>& torch) {
  const std::string home = torch_cuda_home();
  const Site site{.host = &host,
                  .extension = true,
                  .has_link = true,
                  .torch = torch,
                  .nvcc = home.empty() ? "nvcc" : home + "/bin/nvcc",
                  .cxx = environment("CXX").empty() ? "c++" : environment("CXX"),
                  .temp_folder = temp_folder()};
  Checks checks =
      kPlatform.is_windows ? check_msvc(host, toolkit_in_use(site)) : Checks{check_cxx(site)};
  checks.push_back(check_nvcc(site));
  if (const Nvcc* const nvcc = host.nvcc(site.nvcc)) {
    append(checks, {check_driver(host, nvcc->version), check_gpus(host, *nvcc)});
  }
  return checks;
}

}  // namespace ukemi
