// nvcc's --threads has no number after it, often because a variable was empty or said "auto".
#include "base/text.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern = R"(nvcc fatal *: '([^']*)': expected a number)";

std::optional<Finding> examine(const Failure& failure) {
  const std::string value = extract(failure.output, kPattern);
  Finding finding{cat("nvcc's --threads needs a number, and got '", value, "'"),
                  "give it one, as in: export NVCC_THREADS=2"};
  if (failure.call == nullptr) return finding;
  for (const Option& option : failure.call->options()) {
    if (option.kind != Opt::kThreads || option.value != value) continue;
    std::vector<std::string> swallowed;
    if (value.starts_with('-')) swallowed.push_back(value);
    if (failure.is_live()) {
      finding.remedies = {{MendClass::kResources,
                           Reach::kSiblings,
                           {ReplaceOptions{Tool::kNvcc, option.words, swallowed}},
                           "left --threads out"}};
    }
    return finding;
  }
  return std::nullopt;
}

}  // namespace

extern const Rule kThreadsValue = {"threads-value", kPattern, examine};

}  // namespace ukemi::rules
