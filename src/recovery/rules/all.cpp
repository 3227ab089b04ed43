// Every rule, in the order in which they are asked: causes that make other errors come first.
#include <array>

#include "recovery/rule.h"

namespace ukemi {
namespace rules {

extern const Rule kArchTooLow, kArchUnknown, kBuildDiskFull, kCudaHomeList, kTmpdir;

}  // namespace rules

std::span<const Rule* const> all_rules() {
  using namespace rules;
  static constexpr std::array kRules = {
      &kBuildDiskFull, &kTmpdir, &kCudaHomeList, &kArchUnknown, &kArchTooLow,
  };
  return kRules;
}

}  // namespace ukemi
