#include "recovery/examination.h"

#include "base/debug_log.h"
#include "base/lists.h"
#include "base/text.h"
#include "recovery/premises.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

// The kernel refuses a longer argument, and the shell gets the command as one.
size_t longest_command() { return kPlatform.is_windows ? 32766 : 128 * 1024 - 1; }

std::string_view mode_name(MendMode mode) { return mode == MendMode::kAll ? "all" : "risky"; }

Result<> check_cuda_major(const Site& site, const CompilerCall& call) {
  const Nvcc* const nvcc = site.host->nvcc(call);
  if (nvcc == nullptr || !site.torch || !site.torch->cuda ||
      site.torch->cuda->major == nvcc->version.major) {
    return {};
  }
  return Error{cat(call.compiler(), " is CUDA ", nvcc->version.name(),
                   " but torch was built with CUDA ", site.torch->cuda->name(),
                   ", and the two must not be mixed: install CUDA ", site.torch->cuda->major,
                   " and point CUDA_HOME at it")};
}

// A newer toolkit's PTX may be more than the driver accepts.
Result<> check_driver(Host& host, const CompilerCall& failed, const CompilerCall& call) {
  const Nvcc* const nvcc = host.nvcc(call);
  if (nvcc == nullptr || nvcc == host.nvcc(failed) || host.ptx_runs(nvcc->version)) return {};
  const Targets targets = host.targets(call).value_or(Targets());
  for (const Gpu gpu : host.gpus()) {
    if (target_for(gpu, targets, false) || !target_for(gpu, targets, true)) continue;
    return Error{cat("GPU ", gpu_name(gpu), " would have only PTX from CUDA ", nvcc->version.name(),
                     ", which is newer than its driver")};
  }
  return {};
}

// Under UKEMI_MEND=risky a guard is no obstacle, and the remedy then says what it costs.
Result<> check_code(Host& host, const CompilerCall& call, MendMode mode, Remedy& remedy) {
  // A file that cannot be preprocessed has another fault. It is checked once that is mended.
  const auto harm = find_harm(host, call, remedy.coverage->hazards).value_or(std::nullopt);
  if (!harm) return {};
  if (!harm->shift) return Error{};  // The next remedy adds machine code.
  const std::string cost =
      cat("compute_", harm->shift->to.name(), " in place of compute_", harm->shift->from.name(),
          " switches off the code guarded by __CUDA_ARCH__ at ", harm->place,
          ", so a kernel would run and do nothing");
  if (mode < MendMode::kRisky) return Error{cost + " (UKEMI_MEND=risky allows it)"};
  remedy.mend_class = MendClass::kUnsupported;
  remedy.change += ", although " + cost;
  return {};
}

// An error with no message where there is nothing to tell the user.
Result<> vet(const MendRule& rule, Remedy& remedy, const Failure& failure,
             const Constraints& limits) {
  const Site& site = *failure.site;
  const bool resources = remedy.mend_class == MendClass::kResources;
  EditedCall edited = *limits.edited;
  edited.apply(remedy.edits);
  const bool repeats = edited.repeats > limits.edited->repeats;
  if (has(limits.fingerprints, edited.fingerprint()) ||
      (repeats && has(limits.rules_used, rule.name)) ||
      (failure.call->tool() == ToolKind::kOther && !resources)) {
    return Error{};
  }
  if (limits.mode == MendMode::kExplain) return Error{"UKEMI_MEND=explain never retries"};
  if (const MendMode needed = mode_needed(remedy.mend_class, site.extension);
      limits.mode < needed) {
    return Error{cat("that needs UKEMI_MEND=", mode_name(needed))};
  }
  if (edited.call.render().size() > longest_command())
    return Error{"the command would be too long"};
  if (resources) return {};
  UKEMI_TRY(check_cuda_major(site, edited.call));
  UKEMI_TRY(check_driver(*site.host, *failure.call, edited.call));
  return remedy.coverage ? check_code(*site.host, edited.call, limits.mode, remedy) : Result<>();
}

std::optional<Finding> ask(const MendRule& rule, const Failure& failure) {
  if (rule.examine != nullptr) {
    try {
      return rule.examine(failure);
    } catch (const std::exception& error) {  // A fault in a rule must not cost the build's output.
      debug_log(cat("rule ", rule.name, " failed: ", error.what()));
      return std::nullopt;
    }
  }
  const std::string caught = extract(failure.output, rule.pattern);
  return Finding{.problem = replace_all(rule.problem, "\\1", caught),
                 .fix = replace_all(rule.fix, "\\1", caught),
                 .is_certain = false};
}

std::optional<Mend> choose(const MendRule& rule, Finding& finding, const Failure& failure,
                           const Constraints& limits, std::vector<std::string>& refusals) {
  for (Remedy& remedy : finding.remedies) {
    const Result<> vetted = vet(rule, remedy, failure, limits);
    if (vetted) {
      return Mend{.rule = std::string(rule.name),
                  .problem = finding.problem,
                  .fix = finding.fix,
                  .remedy = remedy,
                  .premises = premises_of(remedy, *failure.call, failure.host())};
    }
    if (!vetted.error().message.empty()) {
      add_once(refusals, cat("could have ", remedy.change, ", but ", vetted.error().message));
    }
  }
  return std::nullopt;
}

}  // namespace

bool rule_matches(std::string_view name, std::string_view output) {
  return std::ranges::any_of(all_rules(), [&](const MendRule* rule) {
    return rule->name == name && matches(output, rule->pattern);
  });
}

Examination examine(const Failure& failure, const Constraints& constraints) {
  std::optional<Explanation> first;
  for (const MendRule* rule : all_rules(failure.dialect)) {
    if (!matches(failure.output, rule->pattern)) continue;
    std::optional<Finding> finding = ask(*rule, failure);
    debug_log(cat("rule ", rule->name, ": ", finding ? finding->problem : "a near miss"));
    if (!finding) continue;
    finding->fix = reworded(finding->fix, failure.dialect);
    Explanation explanation{std::string(rule->name), finding->problem, finding->fix};
    if (auto mend = choose(*rule, *finding, failure, constraints, explanation.refusals)) {
      return {explanation, std::move(mend)};
    }
    if (!finding->obstacle.empty()) explanation.problem += ", and " + finding->obstacle;
    if (!first) first = std::move(explanation);
    if (finding->is_certain) break;
  }
  return {first.value_or(Explanation())};
}

}  // namespace ukemi
