#include "recovery/build_kind.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"

namespace ukemi {

bool is_extension_build(const JobCatalog& catalog) {
  if (catalog.has_rule("cuda_compile") || catalog.has_rule("compile_cuda")) return true;
  if (!catalog.has_rule("compile") || catalog.variable("cxx").empty()) return false;
  // An author's own manifest may well have such a rule and variable.
  const std::string flags =
      files::generic(catalog.variable("cflags") + catalog.variable("post_cflags"));
  return std::ranges::any_of(
      std::array{"TORCH_EXTENSION_NAME", "TORCH_API_INCLUDE", "/torch/include", "/tvm_ffi/"},
      [&](const char* mark) { return contains(flags, mark); });
}

bool is_configure_probe(const Job& job) { return contains(job.outputs.front(), "cmTC_"); }

bool is_folder_of_a_probe() {
  if (contains(files::real_path("."), "/CMakeFiles/")) return true;
  // A whole project that is only tried borrows the description of the system from its caller.
  return files::exists("CMakeCache.txt") && files::exists("cmake_install.cmake") &&
         std::ranges::none_of(files::list("CMakeFiles"), [](const std::string& folder) {
           return files::exists(folder + "/CMakeSystem.cmake");
         });
}

}  // namespace ukemi
