// The linker cannot read an object that an earlier build left cut short or overwritten.
#include "base/text.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern =
    R"((\S+\.o)'?:? (?:file not recognized|file (?:too short|truncated|is empty)|unknown file type|)"
    R"(bad ELF|invalid (?:string offset|ELF)|.*(?:section header table goes past|ELF section name out of range)))";

std::optional<Finding> examine(const Failure& failure) {
  const std::string object = extract(failure.output, kPattern);
  Finding finding{cat(object, " is damaged, probably by a build that was cut off"),
                  "if it comes back, delete the build folder and check its disk"};
  if (!failure.is_live()) return finding;
  Remedy remedy{MendClass::kResources, Reach::kEdge, {}, "rebuilt it"};
  for (const std::string& named : extract_all(failure.output, kPattern)) {
    for (const std::string& input : failure.site->built_inputs) {
      // The pattern cannot tell where a path with spaces begins.
      if (input.ends_with(named) && contains(failure.output, input))
        remedy.edits.emplace_back(RunAgain{input});
    }
  }
  if (!remedy.edits.empty()) finding.remedies = {remedy};
  return finding;
}

}  // namespace

extern const Rule kDamagedObject = {"damaged-object", kPattern, examine};

}  // namespace ukemi::rules
