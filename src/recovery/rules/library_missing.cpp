// The linker cannot find a library: it is in another folder, or has only its versioned name.
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "recovery/choices.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern = R"(^\S*\bld(?:\.\w+)?: (?:.*[^\w/-])?-l([\w.+-]*\w))";

std::vector<std::string> candidates(const Site& site, const std::string& name) {
  std::vector<std::string> folders;
  if (matches(name, R"(\A(torch|c10))")) {
    if (site.torch) folders.push_back(site.torch->package + "/lib");
    return folders;
  }
  // The driver's libraries are not the toolkit's: link to the stubs, and load the real ones.
  const bool of_driver = name == "cuda" || name == "nvidia-ml";
  for (const Toolkit& toolkit : suitable_toolkits(site)) {
    if (!toolkit.library.empty()) folders.push_back(toolkit.library + (of_driver ? "/stubs" : ""));
  }
  for (const std::string& package : pip_cuda_packages(site)) folders.push_back(package + "/lib");
  return folders;
}

// The shortest name is the link for linking, else the soname.
std::string library_in(const std::string& folder, const std::string& name) {
  const std::string start = cat("lib", name, ".");
  for (const char* ending : {R"(\Aso\z)", R"(\Aso\.\d+\z)", R"(\Aa\z)"}) {
    for (const std::string& path : files::list(folder)) {
      const std::string file = files::name(path);
      if (file.starts_with(start) && matches(file.substr(start.size()), ending) &&
          files::exists(path)) {
        return file;
      }
    }
  }
  return {};
}

Finding explain(const Failure& failure, const std::string& name) {
  if (name == "torch_cuda" || name == "c10_cuda") {
    return {cat("lib", name, " is missing: this torch was built without CUDA"),
            "install a CUDA build of torch"};
  }
  const bool of_cuda = matches(name, R"(\A(cu|nv|nccl|npp))");
  return {cat("the linker cannot find lib", name),
          of_cuda
              ? cat("install the ", cuda_name(failure), " libraries (conda install ",
                    "cuda-libraries-dev) and add their folder to LIBRARY_PATH")
              : "install the library's development package, and add its folder to LIBRARY_PATH"};
}

std::optional<Finding> examine(const Failure& failure) {
  const std::string name = extract(failure.output, kPattern);
  const bool ours = matches(name, R"(\A(cu|nv|nccl|npp|torch|c10))");
  if (!ours && failure.site != nullptr && !failure.site->extension) return std::nullopt;
  if (!ours || !failure.is_live()) return explain(failure, name);
  for (const std::string& folder : candidates(*failure.site, name)) {
    const std::string file = library_in(folder, name);
    if (file.empty()) continue;
    Finding finding{cat("the linker cannot find lib", name),
                    "export LIBRARY_PATH=" + quote_word(folder)};
    Remedy remedy{MendClass::kPaths,
                  Reach::kSiblings,
                  {AddLibraryFolder{folder}},
                  cat("linked ", folder, "/", file)};
    if (contains(file, ".so.")) {
      remedy.edits.emplace_back(
          ReplaceOptions{failure.call->tool(), {"-l" + name}, {"-l:" + file}});
      finding.fix =
          cat("ln -s ", file, " ", quote_word(cat(folder, "/lib", name, ".so")), "; ", finding.fix);
    }
    finding.remedies = {remedy};
    return finding;
  }
  return explain(failure, name);
}

}  // namespace

extern const Rule kLibraryMissing = {"library-missing", kPattern, examine};

}  // namespace ukemi::rules
