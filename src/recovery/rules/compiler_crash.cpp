// The compiler crashed. Some crashes are chance, so it gets one more try.
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// In any language, gcc points to where bugs are reported.
constexpr std::string_view kMessage =
    R"(internal compiler error|README\.Bugs|gcc\.gnu\.org/bugs|Segmentation fault|signal (6|11)\b|)"
    R"(frontend command failed|Internal error \(Segm|Internal Compiler Error|^LLVM ERROR|)"
    R"(\): internal error)";

std::optional<Finding> examine(const Failure& failure) {
  constexpr int kSegmentationFault = 139;
  if (failure.site != nullptr && failure.call == nullptr) return std::nullopt;
  if (failure.exit_code != kSegmentationFault &&
      !matches(tool_messages(failure.output), kMessage)) {
    return std::nullopt;
  }
  Finding finding{
      "the compiler crashed",
      "if it happens every time, check `ulimit -s`, `ulimit -v` and the room in TMPDIR, "
      "or try fewer architectures or another release of the compiler"};
  if (failure.is_live()) {
    finding.remedies = {{MendClass::kResources, Reach::kEdge, {RunAgain{}}, "ran it once more"}};
  }
  return finding;
}

}  // namespace

extern const MendRule kCompilerCrash = {"compiler-crash", "", examine};

}  // namespace ukemi::rules
