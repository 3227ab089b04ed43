// The compiler crashed. Some crashes are chance, so it gets one more try.
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

std::optional<Finding> examine(const Failure& failure) {
  constexpr int kSegmentationFault = 139;
  if (failure.site != nullptr && failure.call == nullptr) return std::nullopt;
  if (failure.exit_code != kSegmentationFault &&
      !matches(
          failure.output,
          R"(^\S.*internal compiler error|^Segmentation fault|signal (6|11)\b|^\S+: .*Segmentation fault|)"
          R"(frontend command failed|Internal error \(Segm|Internal Compiler Error|^LLVM ERROR|^\S.*\): internal error)")) {
    return std::nullopt;
  }
  Finding finding{"the compiler crashed",
                  "if it happens every time, try `ulimit -s unlimited -v unlimited`, fewer "
                  "architectures, or another release of the compiler"};
  if (failure.is_live()) {
    finding.remedies = {{MendClass::kResources, Reach::kEdge, {RunAgain{}}, "ran it once more"}};
  }
  return finding;
}

}  // namespace

extern const Rule kCompilerCrash = {"compiler-crash", "", examine};

}  // namespace ukemi::rules
