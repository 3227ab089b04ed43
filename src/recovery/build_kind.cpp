#include "recovery/build_kind.h"

#include "base/files.h"
#include "base/text.h"

namespace ukemi {

bool is_extension_build(const JobCatalog& catalog) {
  if (catalog.has_rule("cuda_compile") || catalog.has_rule("compile_cuda")) return true;
  if (!catalog.has_rule("compile") || catalog.variable("cxx").empty()) return false;
  return catalog.variable("ninja_required_version") == "1.3" ||
         contains(catalog.variable("cflags") + catalog.variable("post_cflags"),
                  "TORCH_EXTENSION_NAME");
}

bool is_configure_probe(const Job& job) {
  // CMake runs every probe, whole projects too, in a folder under CMakeFiles.
  return contains(job.outputs.front(), "cmTC_") || contains(files::real_path("."), "/CMakeFiles/");
}

}  // namespace ukemi
