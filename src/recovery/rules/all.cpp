// Every rule, in the order in which they are asked: causes that make other errors come first.
#include "recovery/rule.h"

namespace ukemi {
namespace rules {

extern const MendRule kArchTooLow, kArchUnknown, kBuildDiskFull, kCompilerCrash, kCompilerPair,
    kCompilerTooOld, kCudaHeaderMissing, kCudaHomeList, kCudaMajorMismatch, kCxxMissing,
    kDamagedObject, kDispatchType, kFlagForWrongTool, kGlibcNoexcept, kHalfOperators,
    kHeaderMissing, kHostCompilerMissing, kHostCompilerTooNew, kLibraryMissing, kMissingInclude,
    kNvccMissing, kNvccTooOld, kOutOfMemory, kProcessLimit, kPythonHeaderMissing, kRelativeInclude,
    kShortWrite, kSpaceInPath, kStandardTooLow, kStrayArgument, kThreadsValue, kTmpdir,
    kToolkitIncomplete, kTorchApiRemoved, kTorchApiRenamed, kWarningAsError;

std::span<const MendRule> explained();

}  // namespace rules

std::vector<const MendRule*> all_rules() {
  using namespace rules;
  // A limit makes files seem missing, and libraries too.
  std::vector<const MendRule*> all = {&kProcessLimit};
  for (const MendRule& rule : explained()) all.push_back(&rule);
  all.insert(all.end(),
             {// The machine.
              &kOutOfMemory, &kBuildDiskFull, &kTmpdir, &kCompilerCrash, &kDamagedObject,
              // The command cannot start, or nvcc refuses it.
              &kCudaHomeList, &kSpaceInPath, &kNvccMissing, &kCxxMissing, &kToolkitIncomplete,
              &kHostCompilerMissing, &kStrayArgument, &kThreadsValue, &kNvccTooOld, &kArchUnknown,
              &kCompilerTooOld, &kFlagForWrongTool,
              // The preprocessor stops.
              &kHostCompilerTooNew, &kStandardTooLow, &kRelativeInclude, &kCudaHeaderMissing,
              &kPythonHeaderMissing,
              // The compiler objects.
              &kGlibcNoexcept, &kCompilerPair, &kTorchApiRenamed, &kDispatchType, &kMissingInclude,
              &kHalfOperators, &kArchTooLow, &kWarningAsError, &kCudaMajorMismatch,
              &kTorchApiRemoved, &kHeaderMissing,
              // The linker objects.
              &kLibraryMissing,
              // Nothing else explains an error in a file that nvcc generated.
              &kShortWrite});
  return all;
}

}  // namespace ukemi
