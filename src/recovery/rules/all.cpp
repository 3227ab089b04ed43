// Every rule, in the order in which they are asked: causes that make other errors come first.
#include "base/lists.h"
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

extern const MendRule kAmbiguousStdInTorch, kImportLibrary, kLongPath, kMsvcEnvironment,
    kMsvcTooNew, kNotPortable, kPythonLibrary, kTorchHeaders;
std::span<const MendRule> explained();

}  // namespace rules

std::vector<const MendRule*> all_rules(Dialect dialect) {
  using namespace rules;
  // A limit makes files seem missing, and libraries too.
  std::vector<const MendRule*> all = {&kProcessLimit};
  for (const MendRule& rule : explained()) all.push_back(&rule);
  all.insert(
      all.end(),
      {// The machine.
       &kOutOfMemory, &kMsvcEnvironment, &kLongPath, &kBuildDiskFull, &kTmpdir, &kCompilerCrash,
       &kDamagedObject,
       // The command cannot start, or nvcc refuses it.
       &kCudaHomeList, &kSpaceInPath, &kNvccMissing, &kCxxMissing, &kToolkitIncomplete,
       &kHostCompilerMissing, &kStrayArgument, &kThreadsValue, &kNvccTooOld, &kArchUnknown,
       &kCompilerTooOld, &kFlagForWrongTool,
       // The preprocessor stops.
       &kHostCompilerTooNew, &kMsvcTooNew, &kStandardTooLow, &kRelativeInclude, &kCudaHeaderMissing,
       &kPythonHeaderMissing,
       // The compiler objects.
       &kAmbiguousStdInTorch, &kNotPortable, &kGlibcNoexcept, &kCompilerPair, &kTorchApiRenamed,
       &kDispatchType, &kMissingInclude, &kHalfOperators, &kArchTooLow, &kWarningAsError,
       &kCudaMajorMismatch, &kTorchApiRemoved, &kHeaderMissing, &kTorchHeaders,
       // The linker objects.
       &kLibraryMissing, &kPythonLibrary, &kImportLibrary,
       // Nothing else explains an error in a file that nvcc generated.
       &kShortWrite});
  // These are about gcc, glibc, GNU ld and ulimit.
  const std::vector<const MendRule*> posix_only = {
      &kProcessLimit,       &kCxxMissing,    &kHostCompilerMissing, &kCompilerTooOld,
      &kHostCompilerTooNew, &kGlibcNoexcept, &kCompilerPair,        &kLibraryMissing};
  std::erase_if(all, [&](const MendRule* rule) {
    return dialect == Dialect::kWindows ? has(posix_only, rule)
                                        : rule->name.starts_with("windows-");
  });
  return all;
}

}  // namespace ukemi
