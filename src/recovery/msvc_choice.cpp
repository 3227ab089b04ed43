#include "recovery/msvc_choice.h"

#include "base/files.h"
#include "base/text.h"

namespace ukemi {

std::optional<MsvcToolset> toolset_in_use(const CompilerCall& call) {
  const std::string program =
      call.tool() == ToolKind::kNvcc ? call.host_compiler() : call.program();
  if (std::optional<MsvcToolset> named = toolset_of(program)) return named;
  const std::string path = call.variable("PATH");
  for (const std::string_view folder : split(path, ";")) {
    if (files::is_program(cat(folder, "/cl.exe"))) return toolset_of(std::string(folder));
  }
  return std::nullopt;
}

std::optional<Toolkit> toolkit_in_use(const Site& site) {
  const Nvcc* const nvcc = site.host->nvcc(site.nvcc);
  return nvcc != nullptr ? nvcc->toolkit : std::nullopt;
}

bool offer_toolset(const Failure& failure, const std::vector<MsvcToolset>& toolsets,
                   MendClass mend_class, Finding& finding) {
  for (const MsvcToolset& toolset : toolsets) {
    const Result<EnvironmentChanges> settings = vcvars_settings(failure.host(), toolset);
    if (!settings) {
      if (finding.obstacle.empty()) finding.obstacle = settings.error().message;
      continue;
    }
    finding.obstacle.clear();
    // Without that variable setuptools loads the newest toolset over the user's choice.
    finding.fix = cat("in a new cmd.exe, ", toolset.load_command(),
                      failure.site->extension ? " && set \"DISTUTILS_USE_SDK=1\"" : "");
    finding.remedies.push_back(
        {mend_class,
         Reach::kBuild,
         {UseMsvc{toolset.folder(), *settings, !failure.site->has_link}},
         cat("built with ", toolset.describe(), " of ", files::native(toolset.installation))});
    return true;
  }
  return false;
}

}  // namespace ukemi
