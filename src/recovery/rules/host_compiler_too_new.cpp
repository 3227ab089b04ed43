// nvcc refuses the host compiler as too new.
#include "base/text.h"
#include "recovery/choices.h"
#include "toolchain/pattern.h"
#include "toolchain/probes.h"

namespace ukemi::rules {
namespace {

std::optional<Finding> examine_host_compiler_too_new(const Failure& failure) {
  const std::string newest = extract(failure.output, R"(gcc versions later than (\d{1,3}))");
  Finding finding{
      newest.empty() ? "this nvcc does not support the clang that it was given"
                     : cat("this nvcc supports gcc up to ", newest, ", and the host's is newer"),
      newest.empty() ? "export CC=gcc"
                     : cat("install gcc ", newest, " (conda install -c conda-forge gxx=", newest,
                           ", or apt install g++-", newest, ") and export CC=its gcc")};
  if (!failure.is_live()) return finding;
  const auto old_enough = [&](const HostCompiler& other) {
    return other.is_clang || newest.empty() || other.major <= std::stoi(newest);
  };
  const auto accepts_it = [&](const Nvcc& other) {
    return other.toolkit &&
           nvcc_works(failure.host(), other.toolkit->nvcc, failure.call->host_compiler());
  };
  if (!offer_host_compiler(failure, old_enough, finding))
    offer_toolkit(failure, accepts_it, finding);
  finding.remedies.push_back({MendClass::kUnsupported,
                              Reach::kSiblings,
                              {AddOptions{ToolKind::kNvcc, {"-allow-unsupported-compiler"}}},
                              "passed -allow-unsupported-compiler, which can give wrong results"});
  return finding;
}

}  // namespace

extern const MendRule kHostCompilerTooNew = {"host-compiler-too-new",
                                             R"(#error -- unsupported (GNU|clang) version|)"
                                             R"(error: -- unsupported (GNU|clang) version)",
                                             examine_host_compiler_too_new};

}  // namespace ukemi::rules
