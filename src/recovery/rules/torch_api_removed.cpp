// Old code uses a part of torch that is gone, not renamed. Only its author can port it.
#include <algorithm>

#include "base/text.h"
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSuccessors[] = {
    {"Blas", "at::addmm, at::addmv or at::bmm"},
    {"Malloc|Free", "c10::cuda::CUDACachingAllocator::raw_alloc and raw_delete"},
    {"Stream", "at::cuda::getCurrentCUDAStream()"},
    {"DeviceTensor", "Tensor::packed_accessor32"},
    {"", "what ATen has in its place"},
};

std::optional<Finding> examine(const Failure& failure) {
  std::string name = missing_header(failure.output);
  std::string place = "the code";
  if (!matches(name, R"(\A(THC?|THCUNN|ATen|c10|caffe2)/)")) name.clear();
  for (const CompileError& error : errors_in(failure.output)) {
    if (!name.empty()) break;
    name = extract(undeclared_name(error),
                   R"(\A(TH(?:C|Float|Double|Long|Int|Byte|Error|Arg)\w*|(?:at|c10|torch)::.+))");
    place = error.place();
  }
  // With no torch on the include path, every one of its headers is missing.
  if (name.empty() || (failure.is_live() && !failure.site->torch && !name.starts_with("TH")))
    return std::nullopt;
  const auto* const successor =
      std::ranges::find_if(kSuccessors, [&](const auto& row) { return matches(name, row.first); });
  const bool known = failure.site != nullptr && failure.site->torch;
  return Finding{
      cat(place, " uses ", name, ", which ",
          known ? "torch " + failure.site->torch->version : "this torch", " does not have"),
      cat("use the torch release that the project was written for, or port it to ",
          successor->second)};
}

}  // namespace

extern const Rule kTorchApiRemoved = {"torch-api-removed",
                                      R"(\b(TH[A-Z/]|ATen/|c10\b|caffe2/|at\b|torch\b))", examine};

}  // namespace ukemi::rules
