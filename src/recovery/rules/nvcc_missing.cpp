// The nvcc that the command names is not there: CUDA_HOME is wrong, or points too deep.
#include "base/files.h"
#include "base/text.h"
#include "recovery/choices.h"
#include "recovery/errors.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kNoNvcc =
    R"((\S*nvcc): (?:(?:command )?not found|No such file|Not a directory|Permission denied)|)"
    R"(nvcc not found at '(.+?)'|No such file or directory: '(.+nvcc)')";

std::optional<Finding> examine_nvcc_missing(const Failure& failure) {
  if (failure.is_live() ? !failure.is_nvcc() || files::find_program(failure.call->program())
                        : !matches(failure.output, kNoNvcc) &&
                              !(failure.is_nvcc() && contains(failure.output, kProgramNotFound))) {
    return std::nullopt;
  }
  const std::string nvcc = failure.is_live() || (failure.is_nvcc() && failure.is_on_windows())
                               ? failure.call->compiler()
                               : extract(failure.output, kNoNvcc);
  const std::string above =
      extract(nvcc, R"(\A(.+?)[\\/]+bin(?:[\\/]+nvcc(?:\.exe)?)?[\\/]+bin[\\/]nvcc(?:\.exe)?\z)");
  const std::optional<Toolkit> toolkit =
      failure.is_live() && !above.empty() ? toolkit_at(above) : std::nullopt;
  const bool is_usable =
      toolkit && !toolkit->nvcc.empty() &&
      toolkit->version.major == cuda_major(*failure.site).value_or(toolkit->version.major);
  if (failure.is_live() ? !is_usable : above.empty()) {
    Finding finding{
        cat("there is no nvcc at ", nvcc),
        cat("install a ", cuda_name(failure), " toolkit (", conda_command(failure, "cuda-toolkit"),
            "; the older cudatoolkit has no nvcc) and export CUDA_HOME=its folder")};
    offer_toolkit(
        failure, [](const Nvcc&) { return true; }, finding);
    return finding;
  }
  Finding finding{cat("CUDA_HOME points inside the toolkit, so there is no nvcc at ", nvcc),
                  set_path_command("CUDA_HOME", above, failure.dialect)};
  if (toolkit) {
    finding.remedies = {{MendClass::kPaths,
                         Reach::kBuild,
                         {use_toolkit(spelled_root(*failure.site), nvcc, *toolkit)},
                         cat("built with ", above, " instead")}};
  }
  return finding;
}

}  // namespace

extern const MendRule kNvccMissing = {"nvcc-missing", R"(nvcc(: |'| not found)|CreateProcess)",
                                      examine_nvcc_missing};

}  // namespace ukemi::rules
