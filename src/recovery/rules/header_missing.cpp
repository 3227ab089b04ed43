// Some other header is missing. A copy on this machine may be another version, so none is sought.
#include "base/files.h"
#include "base/text.h"
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// An include folder that is empty, or that would lie in an empty one.
std::string empty_folder(const CompilerCall& call) {
  for (const std::string& named : call.include_folders()) {
    std::string folder = files::real_path(call.locate(named));
    while (!files::exists(folder)) folder = files::parent(folder);
    if (!contains(folder, "/torch/") && files::list(folder).empty()) return folder;
  }
  return {};
}

std::optional<Finding> examine(const Failure& failure) {
  const std::string header = missing_header(failure.output);
  // An author knows what a missing header means.
  if (header.empty() ||
      (failure.site != nullptr && !failure.site->extension && !failure.is_nvcc())) {
    return std::nullopt;
  }
  if (header == "crypt.h") {
    return Finding{"conda's compiler lacks crypt.h, which this Python's headers include",
                   "conda install libxcrypt; do not add /usr/include to the include path"};
  }
  if (header.starts_with('/') && failure.call != nullptr &&
      contains(failure.call->render(), header + ",")) {
    return Finding{cat("nvcc cut a path at the comma after ", header),
                   "move the project to a folder with no comma in its name"};
  }
  const std::string empty = failure.is_live() ? empty_folder(*failure.call) : "";
  if (!empty.empty()) {
    return Finding{
        cat(header, " is missing, and ", empty, " is empty: a git submodule was not fetched"),
        "in the project's checkout, run: git submodule update --init --recursive"};
  }
  return Finding{cat("the header ", header, " is not on the include path"),
                 "run `git submodule update --init --recursive` in the project's checkout, or "
                 "install the library that it belongs to and add its folder to CPATH"};
}

}  // namespace

extern const Rule kHeaderMissing = {"header-missing", kMissingHeader, examine};

}  // namespace ukemi::rules
