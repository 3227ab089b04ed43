// CUDA_HOME was set as if it were a PATH, and its colons were pasted into the commands.
#include "base/files.h"
#include "base/lists.h"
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

// The same with the semicolons of Windows.
std::string windows_list_in(const std::string& path) {
  const std::string root =
      extract(path, R"(\A(.*;.*?)[\\/]+(?:bin[\\/]nvcc(?:\.exe)?|(?:include|lib)(?:[\\/]\w+)?)\z)");
  return files::is_folder(root) ? "" : root;
}

std::string_view separator_for(const Failure& failure) {
  return failure.is_on_windows() ? ";" : ":";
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
    std::string root = failure.is_on_windows() ? windows_list_in(path) : list_in(path);
    if (!root.empty()) return root;
  }
  return {};
}

// Of several, the one of torch's very version, else the first.
std::optional<Toolkit> best_entry(const std::string& list, const Site& site) {
  const std::optional<int> major = cuda_major(site);
  std::optional<Toolkit> best;
  for (const std::string_view entry : split(list, kPlatform.list_separator)) {
    auto toolkit =
        toolkit_at(substitute(files::generic(std::string(entry)), R"((/+(bin|lib64))?/*\z)", ""));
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
  std::vector<std::string_view> entries = split(list, separator_for(failure));
  const bool stray = entries.size() == 1;
  Finding finding{
      cat("CUDA_HOME ",
          stray ? cat("has a stray '", separator_for(failure), "'") : "is a list, not one folder",
          " (\"", list, "\")"),
      stray ? set_path_command("CUDA_HOME", std::string(entries[0]), failure.dialect)
            : "export CUDA_HOME=one of these folders"};
  if (!failure.is_live()) return finding;
  if (const std::optional<Toolkit> toolkit = best_entry(list, *failure.site)) {
    finding.fix = set_path_command("CUDA_HOME", toolkit->root);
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
    "cuda-home-list",
    R"(:\S*/bin/nvcc|: \S+: .*\n.*# *include|No such file|file not found|-l\w+|CreateProcess)",
    examine_cuda_home_list};

}  // namespace ukemi::rules
