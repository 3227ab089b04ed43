// The C++ compiler that the command names is not there, or has no C++ half.
#include "base/text.h"
#include "recovery/choices.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kNoCompiler =
    R"((\S*\+\+[\d.-]*): (?:(?:command )?not found|No such file)|)"
    R"re((\S+): .*(?:exec.*cc1plus|cc1plus.*execvp)|Could not find compiler "([^"]+)")re";

std::optional<Finding> examine_cxx_missing(const Failure& failure) {
  if (failure.call != nullptr && failure.call->tool() != ToolKind::kHost) return std::nullopt;
  if (failure.is_live() ? identify_compiler(failure.host(), failure.call->program()).has_value()
                        : !matches(failure.output, kNoCompiler)) {
    return std::nullopt;
  }
  const std::string name =
      failure.call != nullptr ? failure.call->compiler() : extract(failure.output, kNoCompiler);
  Finding finding{
      cat("the C++ compiler ", name, " is not installed"),
      "install g++ (conda install -c conda-forge gxx, or apt install g++) and export CXX=its path"};
  offer_compiler(
      failure, [](const HostCompiler&) { return true; }, finding);
  return finding;
}

}  // namespace

extern const MendRule kCxxMissing = {"cxx-missing",
                                     R"(sh: .*(\+\+|cc|clang)[\d.-]*: |\+\+[\d.-]*: not found|)"
                                     R"(exec.*cc1plus|cc1plus.*execvp|Could not find compiler)",
                                     examine_cxx_missing};

}  // namespace ukemi::rules
