// The C++ compiler is older than torch's headers, or the standard, allow.
#include "base/text.h"
#include "recovery/choices.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern =
    R"(too old version of GCC\. We need GCC (\d{1,3})|)"
    R"(unrecognized command.line option \S*-std=(?:c|gnu)\+\+(\d\d)|)"
    R"(The -std=c\+\+(\d\d) flag is not supported with the configured host compiler)";

std::optional<Finding> examine(const Failure& failure) {
  const Match said = *search(failure.output, kPattern);
  const int number = std::stoi(said.value());
  const int for_standard = number <= 17 ? 9 : (number == 20 ? 10 : 11);
  const int needed = said.groups[0].empty() ? for_standard : number;
  Finding finding{cat("the C++ compiler is too old: this needs gcc ", needed, " or newer"),
                  cat("install one (conda install gxx, or module load gcc) and export CC and CXX")};
  offer_compiler(
      failure, [&](const HostCompiler& other) { return other.library >= needed; }, finding);
  return finding;
}

}  // namespace

extern const Rule kCompilerTooOld = {"compiler-too-old", kPattern, examine};

}  // namespace ukemi::rules
