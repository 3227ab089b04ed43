// The project asks for an older C++ standard than torch's or the toolkit's headers need.
#include "base/text.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern =
    R"((?:#error|error:|error #\S+:) .*(?:need|requires(?: at least)?) C\+\+ ?(\d\d)|)"
    R"(C\+\+(\d\d) or (?:later|newer|higher).* required|only available from C\+\+(\d\d) onwards|)"
    R"(error: .*only available with \S*-std=(?:c|gnu)\+\+(\d\d)|)"
    R"re(namespace "std" has no member "(optional|nullopt|variant|string_view|\w+_v|apply|invoke)")re";

std::optional<Finding> examine(const Failure& failure) {
  int needed = 0;
  for (const std::string& said : extract_all(failure.output, kPattern)) {
    needed = std::max(needed, parse_integer<int>(said).value_or(17));
  }
  int lowest = 0;
  if (failure.call != nullptr) {
    std::string options;
    for (const Option& option : failure.call->options()) options += join(option.words, "=") + "\n";
    for (const std::string& name : extract_all(options, R"(-std=(?:c|gnu)\+\+(\w\w))")) {
      lowest = lowest == 0 ? standard_number(name) : std::min(lowest, standard_number(name));
    }
    const bool stated = matches(failure.output, R"(C\+\+ ?\d\d|c\+\+\d\d)");
    if (lowest >= needed || (lowest == 0 && !stated)) return std::nullopt;
  }
  Finding finding{
      cat("the headers need C++", needed, ", and the project asks for ",
          lowest == 0 ? "an older standard" : cat("C++", lowest == 3 ? "03" : cat(lowest))),
      cat("change every -std= in the project's setup.py or load() call to -std=c++", needed)};
  if (failure.is_live()) {
    finding.remedies = {{MendClass::kSource,
                         Reach::kBuild,
                         {RaiseStandard{needed}},
                         cat("compiled with -std=c++", needed)}};
  }
  return finding;
}

}  // namespace

extern const Rule kStandardTooLow = {"standard-too-low", kPattern, examine};

}  // namespace ukemi::rules
