// CUDA_HOME was set as if it were a PATH, and its colons were pasted into the commands.
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "recovery/choices.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// What stands before the toolkit's own folders in a path, if it has a colon and is no folder.
std::string list_in(const std::string& path) {
  const std::string root = extract(
      path, R"(\A(.*:.*?)/+(?:bin/nvcc|(?:targets/[^/]+/)?(?:include|lib|lib64)(?:/\w+)?/?)\z)");
  return files::is_folder(root) || matches(root, R"(\A[A-Za-z]:[\\/][^:]*\z)") ? "" : root;
}

std::string listed_home(const Failure& failure) {
  if (failure.call == nullptr)
    return list_in(extract(failure.output, R"(: (\S*:\S*/bin/nvcc): |')"
                                           R"((\S*:\S*/bin/nvcc)')"));
  std::vector<std::string> paths = {failure.call->compiler()};
  // Other missing files have other causes.
  if (matches(failure.output,
              R"(\b(cu\w*\.h(pp)?|nv\w*\.h|thrust/|cub/|crt/|cuda/|nv/)|-l(cu|nv))")) {
    append(paths, failure.call->include_folders());
    append(paths, failure.call->values(Opt::kLibraryFolder));
  }
  for (const std::string& path : paths) {
    if (std::string root = list_in(path); !root.empty()) return root;
  }
  return {};
}

// Of several, the one of torch's very version, else the first.
std::optional<Toolkit> best_entry(const std::string& list, const Site& site) {
  const std::optional<int> major = cuda_major(site);
  std::optional<Toolkit> best;
  for (const std::string_view entry : split(list, ":")) {
    auto toolkit = toolkit_at(substitute(std::string(entry), R"((/+(bin|lib64))?/*\z)", ""));
    if (!toolkit || (toolkit->nvcc.empty() && !site.nvcc.empty())) continue;
    if (major && toolkit->version.major != major) continue;
    if (site.torch && toolkit->version == site.torch->cuda) return toolkit;
    if (!best) best = toolkit;
  }
  return best;
}

std::optional<Finding> examine_cuda_home_list(const Failure& failure) {
  const std::string list = listed_home(failure);
  if (list.empty()) return std::nullopt;
  std::vector<std::string_view> entries = split(list, ":");
  const bool stray = entries.size() == 1;
  Finding finding{cat("CUDA_HOME ", stray ? "has a stray ':'" : "is a list, not one folder", " (\"",
                      list, "\")"),
                  stray ? "export CUDA_HOME=" + quote_word(entries[0])
                        : "export CUDA_HOME=one of these folders"};
  if (!failure.is_live()) return finding;
  if (const std::optional<Toolkit> toolkit = best_entry(list, *failure.site)) {
    finding.fix = "export CUDA_HOME=" + quote_word(toolkit->root);
    finding.remedies = {{MendClass::kPaths,
                         Reach::kBuild,
                         {use_toolkit(list, "", *toolkit)},
                         cat("built with ", toolkit->root, " instead")}};
    return finding;
  }
  finding.problem += cat(", and names no ", cuda_name(failure), " toolkit");
  finding.fix = cat("install a ", cuda_name(failure), " toolkit and export CUDA_HOME=its folder");
  offer_toolkit(
      failure, [](const Nvcc&) { return true; }, finding);
  return finding;
}

}  // namespace

extern const MendRule kCudaHomeList = {
    "cuda-home-list", R"(:\S*/bin/nvcc|: \S+: .*\n.*# *include|No such file|file not found|-l\w+)",
    examine_cuda_home_list};

}  // namespace ukemi::rules
