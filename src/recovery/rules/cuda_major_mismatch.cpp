// nvcc's CUDA major is not torch's, and errors have come up in headers that are not the project's.
#include "base/text.h"
#include "recovery/choices.h"
#include "recovery/errors.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kTorchsMajorCheck =
    R"(detected CUDA version \((\d+\.\d+)\) mismatches.*\s*PyTorch \((\d+)\.\d+\)|)"
    R"(mismatches the version .*', '(\d+\.\d+)', '(\d+)\.\d+'\))";

std::optional<Finding> examine_cuda_major_mismatch(const Failure& failure) {
  if (const std::optional<Match> said = search(failure.output, kTorchsMajorCheck)) {
    return major_mismatch(said->value(), said->groups[1] + said->groups[3]);
  }
  if (!failure.is_live() || !failure.site->torch || !failure.site->torch->cuda) return std::nullopt;
  const std::vector<CompileError> errors = errors_in(failure.output);
  if (errors.empty() || !errors.front().is_in_library_header()) return std::nullopt;
  const int major = failure.site->torch->cuda->major;
  const Nvcc* const nvcc = failure.host().nvcc(*failure.call);
  if (nvcc == nullptr || nvcc->version.major == major) return std::nullopt;
  Finding finding = major_mismatch(nvcc->version.name(), cat(major));
  offer_toolkit(
      failure, [](const Nvcc&) { return true; }, finding);
  return finding;
}

}  // namespace

extern const MendRule kCudaMajorMismatch = {
    "cuda-major-mismatch", R"((:\d+|\(\d+(,\d+)?\) ?): |mismatches)", examine_cuda_major_mismatch};

}  // namespace ukemi::rules
