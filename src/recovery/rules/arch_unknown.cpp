// An architecture that this nvcc does not know: too new, too old, or renamed.
#include "base/lists.h"
#include "base/text.h"
#include "recovery/choices.h"
#include "recovery/retarget.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kPattern =
    R"(Unsupported gpu architecture '\w+?_([\w.]+)'|)"
    R"(Value '\w+?_([\w.]+)' is not defined for option 'gpu-(?:architecture|code|name)')";

std::vector<Arch> unknown_to(const Nvcc& nvcc, const Targets& targets) {
  std::vector<Arch> unknown;
  for (const Target& target : targets) {
    for (const Arch& arch : {target.source, target.code}) {
      if (!has(nvcc.known, arch)) add_once(unknown, arch);
    }
  }
  return unknown;
}

std::string toolkit_advice(Arch arch) {
  const std::string releases = releases_with(arch);
  return cat("install a toolkit that knows sm_", arch.name(),
             releases.empty() ? "" : cat(" (", releases, ")"),
             ", of the same CUDA major as torch, and point CUDA_HOME at it");
}

std::optional<Finding> examine(const Failure& failure) {
  const std::string named = extract(failure.output, kPattern);
  const std::optional<Arch> first = parse_arch(named);
  Finding finding{cat("this nvcc does not know the architecture ", named),
                  cat("take it out of TORCH_CUDA_ARCH_LIST or the project's nvcc flags",
                      first ? ", or " + toolkit_advice(*first) : "")};
  const std::optional<Targets> requested = requested_targets(failure);
  if (!requested || !first) return finding;

  const Nvcc& nvcc = *failure.host().nvcc(*failure.call);
  const std::vector<Arch> unknown = unknown_to(nvcc, *requested);
  std::vector<std::string> names;
  names.reserve(unknown.size());
  for (const Arch& arch : unknown) names.push_back("sm_" + arch.name());
  if (!names.empty()) {
    finding.problem = cat("nvcc ", nvcc.version.name(), " does not know ", join(names, ", "));
  }

  // Another toolkit is worth it if it builds all that was asked, or a card here that this one
  // cannot.
  const std::vector<Gpu> gpus = failure.host().gpus();
  const auto suits = [&](const Nvcc& other) {
    const auto knows_all = [&](const Nvcc& candidate) {
      return std::ranges::all_of(gpus, [&](Gpu gpu) { return has(candidate.known, Arch{gpu}); });
    };
    return unknown_to(other, *requested).size() < unknown.size()
               ? knows_all(other) >= knows_all(nvcc)
               : knows_all(other) > knows_all(nvcc);
  };
  Finding with_toolkit = finding;
  const bool other_toolkit = !unknown.empty() && offer_toolkit(failure, suits, with_toolkit);

  const std::vector<Gpu> bare = offer_targets(
      failure, *requested, [](Arch a) { return a; }, finding);
  if (!bare.empty()) {
    finding.fix = toolkit_advice({bare.front()});
  } else if (!unknown.empty() && unknown.back().number > nvcc.known.back().number) {
    finding.fix = toolkit_advice(unknown.back());
  }
  if (!other_toolkit) return finding;
  append(with_toolkit.remedies, finding.remedies);
  return with_toolkit;
}

}  // namespace

extern const Rule kArchUnknown = {"arch-unknown", kPattern, examine};

}  // namespace ukemi::rules
