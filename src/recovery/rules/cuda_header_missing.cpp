// A CUDA header is not on the include path. conda, pip and CUDA 13 keep them in other folders.
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "recovery/choices.h"
#include "recovery/errors.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// The header's name, and the conda package that has it.
constexpr std::pair<std::string_view, std::string_view> kPackages[] = {
    {R"((thrust|cub|cuda|nv)/.*)", "cuda-cccl"},
    {R"(cublas.*)", "libcublas-dev"},
    {R"(cusparse.*)", "libcusparse-dev"},
    {R"(cusolver.*)", "libcusolver-dev"},
    {R"(curand.*)", "libcurand-dev"},
    {R"(cufft.*)", "libcufft-dev"},
    {R"(cudnn.*)", "libcudnn-dev"},
    {R"(nccl.*)", "nccl"},
    {R"(npp.*)", "libnpp-dev"},
    {R"(nvrtc\.h)", "cuda-nvrtc-dev"},
    {R"(nvToolsExt.*|nvtx3/.*)", "cuda-nvtx-dev"},
    {R"(cuda_profiler_api\.h)", "cuda-profiler-api"},
    {R"(crt/.*|(cuda|cuComplex|cufile|cupti|nvml|nvjpeg|nvJitLink|mma|cooperative_groups|vector_\w+|)"
     R"(driver_\w+|device_\w+|builtin_types|library_types|math_constants|cuda_\w+)\.h)",
     "cuda-toolkit"},
};

std::vector<std::string> candidates(const Site& site) {
  std::vector<std::string> folders;
  for (const Toolkit& toolkit : suitable_toolkits(site)) {
    append(folders, {toolkit.include, toolkit.include + "/cccl", toolkit.root + "/include"});
  }
  for (const std::string& package : pip_cuda_packages(site))
    folders.push_back(package + "/include");
  // Naming the system's own folder would break #include_next.
  std::erase(folders, "/usr/include");
  return folders;
}

std::optional<Finding> examine(const Failure& failure) {
  const std::string header = missing_header(failure.output);
  const auto* const package = std::ranges::find_if(kPackages, [&](const auto& row) {
    return matches(header, cat(R"(\A()", row.first, R"()\z)"));
  });
  if (package == std::end(kPackages)) return std::nullopt;
  Finding finding{
      cat("the ", cuda_name(failure), " header ", header, " is not on the include path"),
      cat("install it for your CUDA version (conda install ", package->second,
          "), and add its folder to CPATH")};
  if (!failure.is_live()) return finding;
  for (const std::string& folder : candidates(*failure.site)) {
    if (!files::exists(cat(folder, "/", header))) continue;
    finding.fix = cat("export CPLUS_INCLUDE_PATH=", quote_word(folder),
                      "${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}");
    finding.remedies = {{MendClass::kPaths,
                         Reach::kSiblings,
                         {AddIncludeFolder{folder, !failure.is_nvcc()}},
                         cat("added ", folder, " to the include path")}};
    return finding;
  }
  // A name such as cuda_utils.h is more likely the project's own.
  const bool surely_cuda =
      !matches(header, R"(\A(cuda|device|driver|vector)_|\Acuda/)") ||
      matches(header, R"(runtime|_fp\d|_bf16|launch_par|_types|profiler|/std/)");
  return surely_cuda ? std::optional(finding) : std::nullopt;
}

}  // namespace

extern const Rule kCudaHeaderMissing = {"cuda-header-missing", kMissingHeader, examine};

}  // namespace ukemi::rules
