// Python.h is missing. Only the headers of exactly this Python will do: others build and misbehave.
#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/compilers.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// "3.12", or "3.13t" for a free-threaded one.
std::string python_version(const Failure& failure) {
  if (failure.call == nullptr) return {};
  return extract(join(failure.call->include_folders(), "\n"), R"(/python(3\.\d+t?)(?:/|$))");
}

std::vector<std::string> prefixes(const Site& site) {
  std::vector<std::string> all;
  if (site.torch) all = {base_python(*site.torch), site.torch->prefix};
  for (const std::string& prefix : site.host->settings().search_path) {
    all.push_back(prefix);
    append(all, files::list(prefix));
  }
  append(all, conda_environments());
  append(all, {"/usr/local", "/usr"});
  append(all, files::list(environment("HOME") + "/.pyenv/versions"));
  append(all, files::list(user_folder("XDG_DATA_HOME", ".local/share") + "/uv/python"));
  return all;
}

std::optional<Finding> examine_python_header_missing(const Failure& failure) {
  if (missing_header(failure.output) != "Python.h") return std::nullopt;
  const std::string version = python_version(failure);
  Finding finding{
      cat("the headers of Python", version.empty() ? "" : " ", version, " are not installed"),
      cat("apt install python", version.empty() ? "3" : version,
          "-dev, or use a Python from conda or uv, which brings them")};
  if (!failure.is_live() || version.empty()) return finding;
  const std::string stated = cat("PY_VERSION +\"", extract(version, R"(([\d.]+))"), R"(\.)");
  for (const std::string& prefix : prefixes(*failure.site)) {
    const std::string folder = cat(prefix, "/include/python", version);
    if (!prefix.starts_with('/') || !files::exists(folder + "/Python.h") ||
        !matches(files::read(folder + "/patchlevel.h").value_or(""), stated)) {
      continue;
    }
    finding.remedies = {{MendClass::kPaths,
                         Reach::kSiblings,
                         {AddIncludeFolder{folder}},
                         "used those in " + folder}};
    break;
  }
  return finding;
}

}  // namespace

extern const MendRule kPythonHeaderMissing = {"python-header-missing", R"(Python\.h)",
                                              examine_python_header_missing};

}  // namespace ukemi::rules
