#include "recovery/engine.h"

#include <memory>

#include "base/debug_log.h"
#include "base/lists.h"
#include "base/text.h"
#include "recovery/build_kind.h"
#include "recovery/command_traits.h"
#include "recovery/errors.h"
#include "recovery/inspection.h"
#include "recovery/journal.h"
#include "recovery/site.h"
#include "recovery/temp_move.h"
#include "recovery/validation.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

Verdict retry() { return {.action = Verdict::Action::kRetry}; }

// Runs `work` off the build's thread and hands its result to `then`.
template <typename Work, typename Then>
void in_background(const JobPolicy::Offload& offload, Work work, Then then) {
  auto result = std::make_shared<std::optional<decltype(work())>>();
  offload([result, work] { result->emplace(work()); }, [result, then] { then(**result); });
}

// Of the failures of other programs in other builds, we know only those of resources.
bool may_lack_resources(const Job& job, const Outcome& outcome) {
  return matches(outcome.output, kNoSpace) || contains(job.command, "ulimit ") ||
         (outcome.memory_was_short && outcome.exit_code == 128 + 9);
}

}  // namespace

void RecoveryEngine::begin(const JobCatalog& catalog, Offload offload) {
  catalog_ = &catalog;
  offload_ = std::move(offload);
  const std::string state = catalog.state_directory();
  folder_ = state == "." ? kOwnFolder : cat(state, "/", kOwnFolder);
  extension_ = is_extension_build(catalog);
  if (extension_ && !torch_lock_) torch_lock_.emplace();
  courses_.clear();
  ledger_.emplace(catalog, folder_, mode_, extension_, host_);
  if (!ledger_->complaint().empty()) {
    narrator_.note_warning(
        {"memory-unreadable", ledger_->complaint() + ", so earlier mends here are forgotten",
         "nothing: they are found again, and what was built with them is built again"});
  }
}

std::vector<std::string> RecoveryEngine::stale_outputs() {
  std::vector<std::string> stale = ledger_->stale_outputs();
  append(stale, std::exchange(damaged_, {}));
  return stale;
}

bool RecoveryEngine::watches(std::string_view command) const {
  return extension_ || ledger_->is_in_use() || contains(command, "nvcc");
}

CommandTraits RecoveryEngine::traits(std::string_view command) const {
  return command_traits(command, extension_);
}

RecoveryEngine::Course& RecoveryEngine::course_of(const Job& job) {
  const auto [entry, is_new] = courses_.try_emplace(job.id);
  Course& course = entry->second;
  if (!is_new) return course;
  course.job = job;
  if (Result<CompilerCall> call = CompilerCall::parse(job.command)) {
    course.call = *std::move(call);
    course.plan = MendPlan{.edited = {.call = *course.call}};
  } else {
    course.unparsed = call.error().message;
  }
  return course;
}

bool RecoveryEngine::is_probe(const Job& job) {
  if (!in_probe_folder_) in_probe_folder_ = is_folder_of_a_probe();
  return *in_probe_folder_ || is_configure_probe(job);
}

MendPlan RecoveryEngine::plan_for(const Course& course) const {
  return ledger_->plan(course.job, *course.call, course.excluded);
}

void RecoveryEngine::prepare(const Job& job, std::function<void(Attempt)> done) {
  Course& course = course_of(job);
  course.running = true;
  if (!course.call || is_probe(job)) return done({.command = job.command});
  course.plan = plan_for(course);
  if (mode_ >= MendMode::kAuto && !course.first_failure) {
    if (std::optional<Mend> move = move_temp_beforehand(course.plan->edited, host_)) {
      enter(course, *std::move(move));
      course.plan = plan_for(course);
    }
  }
  course.plan->edited.write_helpers();
  course.unchecked.reset();
  for (const int id : course.plan->mends) {
    Hazards hazards = ledger_->hazards(*course.plan, id);
    if (mode_ == MendMode::kRisky) hazards.shifts.clear();
    if (!hazards.empty() && !has(course.cleared, id) && !interrupted_) {
      return check_hazards(course, id, hazards, std::move(done));
    }
  }
  done(attempt_for(course));
}

// Every file is checked each time it is compiled: a sibling or an edit may bring a guard. A file
// that would be harmed runs without the mend, fails as the first one did, and is examined for
// itself.
void RecoveryEngine::check_hazards(Course& course, int id, const Hazards& hazards,
                                   std::function<void(Attempt)> done) {
  in_background(
      offload_,
      [this, call = course.plan->edited.call, hazards] { return find_harm(host_, call, hazards); },
      [this, &course, id, done = std::move(done)](const auto& harm) {
        if (!harm) {
          course.unchecked = id;
          return done(attempt_for(course));
        }
        (*harm ? course.excluded : course.cleared).push_back(id);
        prepare(course.job, done);
      });
}

Attempt RecoveryEngine::attempt_for(const Course& course) {
  inspect_beside(course);
  if (course.plan->mends.empty()) return {.command = course.job.command};
  const EditedCall& edited = course.plan->edited;
  CompilerCall call = edited.call;
  Attempt attempt{.extra_dependencies = edited.extra_dependencies, .room = edited.room};
  // The command's own assignment would beat the core's, and sccache's server outlives the job.
  if (!edited.temp_parent.empty() && matches(course.job.command, "TMPDIR=|sccache")) {
    for (const auto& [name, value] : temp_environment(edited.temp_parent)) {
      call.set_variable(name.c_str(), value);
    }
  } else {
    attempt.temp_parent = edited.temp_parent;
  }
  attempt.command = edited.preamble() + call.render();
  attempt.environment = call.environment();
  edited.short_paths.prepare();
  debug_log("mended command: " + attempt.command);
  return attempt;
}

void RecoveryEngine::inspect_beside(const Course& course) {
  const CompilerCall& call = course.plan->edited.call;
  if (call.tool() != ToolKind::kNvcc || call.links()) return;
  const std::string key = inspection_key(call);
  if (!inspections_.try_emplace(key).second) return;
  in_background(
      offload_, [this, call, extension = extension_] { return inspect(host_, call, extension); },
      [this, key](const std::vector<Warning>& warnings) { inspections_[key].warnings = warnings; });
}

void RecoveryEngine::conclude(const Job& job, Outcome outcome, std::function<void(Verdict)> done) {
  if (is_probe(job)) return done({.outcome = std::move(outcome)});
  worked_ = true;
  Course& course = course_of(job);
  if (course.plan) validate(job, course.plan->edited, outcome);
  if (outcome.exit_code == 0) return done(succeed(course, std::move(outcome)));
  if (!course.first_failure) course.first_failure = outcome;
  narrator_.note_attempt(
      {job.outputs.front(),
       course.plan && !course.plan->mends.empty() ? course.plan->edited.call.render() : job.command,
       outcome.exit_code, outcome.output});
  if (course.plan) course.fingerprints.push_back(course.plan->edited.fingerprint());
  course.peak_bytes = std::max(course.peak_bytes, outcome.peak_bytes);
  course.last_failure = std::move(outcome);
  course.done = std::move(done);
  waiting_.push_back(&course);
  examine_next();
}

Verdict RecoveryEngine::succeed(Course& course, Outcome outcome) {
  if (course.call) {
    if (course.unchecked) {
      course.excluded.push_back(*course.unchecked);
      return retry();
    }
    // The mend was found while this job was running.
    if (ledger_->lacks_binding_mend(plan_for(course), course.plan->mends)) return retry();
    for (const int id : course.plan->mends) {
      if (const Mend* mend = ledger_->find(id)) {
        narrator_.note_mended(*mend, course.job.outputs.front());
      }
    }
    ledger_->record_built(course.job, course.plan->mends, course.excluded);
    const auto inspection = inspections_.find(inspection_key(course.plan->edited.call));
    if (inspection != inspections_.end()) inspection->second.built = true;
  }
  courses_.erase(course.job.id);
  return {.outcome = std::move(outcome)};
}

void RecoveryEngine::examine_next() {
  if (examining_ || waiting_.empty()) return;
  Course& course = *waiting_.front();
  waiting_.pop_front();
  examining_ = true;
  const auto answer = [this, &course](Verdict verdict) {
    examining_ = false;
    course.running = verdict.action == Verdict::Action::kRetry;
    std::exchange(course.done, nullptr)(std::move(verdict));
    examine_next();
  };
  const bool may_retry = course.fingerprints.size() < kMostAttempts && !interrupted_;
  if (may_retry && siblings_mend_may_cure(course)) return answer(retry());
  if (!course.call && !watches(course.job.command) &&
      !may_lack_resources(course.job, course.last_failure)) {
    return answer(give_up(course, {}));
  }
  // The course does not change until `answer` is called.
  const EditedCall* const edited = course.plan ? &course.plan->edited : nullptr;
  Constraints constraints{.mode = mode_, .edited = edited, .fingerprints = course.fingerprints};
  for (const Step& step : course.steps) constraints.rules_used.push_back(step.rule);
  const auto work = [&course, edited, site = site_of(course), constraints] {
    const std::string output = evidence_of(course.last_failure);
    const CompilerCall* const call = edited != nullptr ? &edited->call : nullptr;
    return examine({output, course.last_failure.exit_code, call, &site}, constraints);
  };
  in_background(offload_, work, [this, &course, answer, may_retry](Examination& result) {
    if (result.mend && may_retry && !interrupted_) {
      return answer(adopt(course, *std::move(result.mend)));
    }
    if (result.mend) {
      result.explanation.refusals.push_back(cat("stopped after ", kMostAttempts, " attempts"));
    }
    answer(give_up(course, result.explanation));
  });
}

// Whether a mend that was found while this job ran is worth trying before its failure is examined.
bool RecoveryEngine::siblings_mend_may_cure(const Course& course) const {
  if (!course.call) return false;
  const MendPlan plan = plan_for(course);
  if (has(course.fingerprints, plan.edited.fingerprint())) return false;
  const std::string output = evidence_of(course.last_failure);
  return std::ranges::any_of(plan.mends, [&](int id) {
    const Mend& mend = *ledger_->find(id);
    return !has(course.plan->mends, id) &&
           (mend.remedy.reach == Reach::kBuild || rule_matches(mend.rule, output));
  });
}

Site RecoveryEngine::site_of(const Course& course) {
  Site site{.host = &host_,
            .extension = extension_,
            .may_mend_source = mode_ >= mode_needed(MendClass::kSource, extension_),
            .outcome = course.last_failure};
  site.outcome.output.clear();
  site.outcome.peak_bytes = course.peak_bytes;
  survey(site, course.job, course.plan, *catalog_, *ledger_);
  return site;
}

int RecoveryEngine::enter(const Course& course, Mend mend) {
  mend.output = course.job.outputs.front();
  mend.command_hash = course.job.command_hash;
  return ledger_->adopt(std::move(mend));
}

Verdict RecoveryEngine::adopt(Course& course, Mend mend) {
  for (const Edit& edit : mend.remedy.edits) {
    const auto* const again = std::get_if<RunAgain>(&edit);
    if (again != nullptr && !again->damaged_input.empty()) damaged_.push_back(again->damaged_input);
  }
  const bool binds = mend.remedy.reach == Reach::kBuild;
  Step step{.rule = mend.rule, .is_guess = mend.remedy.mend_class >= MendClass::kSource};
  step.mend = enter(course, std::move(mend));
  course.steps.push_back(std::move(step));

  // Jobs that are running notice a binding mend when they end. Any other needs a new scan.
  const auto is_idle = [&](const std::string& output) { return !is_running(output); };
  if (!damaged_.empty() || (binds && std::ranges::any_of(ledger_->stale_outputs(), is_idle))) {
    return {.action = Verdict::Action::kReplan};
  }
  return retry();
}

bool RecoveryEngine::is_running(const std::string& output) const {
  return std::ranges::any_of(courses_, [&](const auto& entry) {
    return entry.second.running && entry.second.job.outputs.front() == output;
  });
}

Verdict RecoveryEngine::give_up(Course& course, const Explanation& explanation) {
  Outcome outcome = *course.first_failure;
  const bool ours = extension_ || (course.call && course.call->tool() == ToolKind::kNvcc);
  if (interrupted_ || (explanation.problem.empty() && !ours && course.steps.empty())) {
    return {.outcome = std::move(outcome)};
  }
  std::vector<std::string> tried;
  if (!course.call && contains(course.job.command, "nvcc") && !explanation.problem.empty()) {
    tried.push_back("nothing, because " + course.unparsed);
  }
  for (const int id : course.plan ? course.plan->mends : std::vector<int>()) {
    if (const Mend* mend = ledger_->find(id)) tried.push_back(mend->remedy.change);
  }
  // Mends that cured a fault stay, so that the next build starts with them.
  for (const Step& step : course.steps) {
    if (step.is_guess || step.rule == explanation.rule) ledger_->withdraw(step.mend);
  }
  const std::string last = evidence_of(course.last_failure);
  const bool same_cause = !course.steps.empty() && course.steps.front().rule == explanation.rule &&
                          explanation.rule == "out-of-memory";
  if (!same_cause && first_error(last) != first_error(evidence_of(outcome))) {
    if (!outcome.output.empty() && !outcome.output.ends_with('\n')) outcome.output += '\n';
    outcome.output += own_line("that error was mended, and then the command failed again:");
    outcome.output += course.last_failure.output;
  }
  narrator_.note_failure(describe_failure(course.job.outputs.front(), last, outcome.exit_code,
                                          explanation, std::move(tried)));
  return {.outcome = std::move(outcome), .notice = narrator_.announce(*ledger_)};
}

void RecoveryEngine::interrupt() {
  interrupted_ = true;
  host_.cancel();
}

// No command has failed: a source is missing, say, or a log cannot be written.
void RecoveryEngine::explain_ninjas_error(std::string_view error, int exit_code) {
  const Site site{.host = &host_, .extension = true, .temp_folder = temp_folder()};
  const Explanation explanation = examine({error, exit_code, nullptr, &site}).explanation;
  if (explanation.problem.empty()) return;
  narrator_.note_failure(describe_failure("", error, exit_code, explanation));
  worked_ = true;
}

std::string RecoveryEngine::finish(int exit_code, std::string_view error) {
  if (exit_code != 0 && extension_ && !narrator_.has_failure()) {
    explain_ninjas_error(error, exit_code);
  }
  for (const auto& [key, inspection] : inspections_) {
    if (!inspection.built) continue;
    for (const Warning& warning : inspection.warnings) narrator_.note_warning(warning);
  }
  const std::string lines = narrator_.conclude(
      *ledger_, {.folder = folder_, .extension = extension_, .worked = worked_}, exit_code);
  // Last of all, since an import may be waiting for the lock to go.
  return (torch_lock_ ? torch_lock_->finish(exit_code) : "") + lines;
}

}  // namespace ukemi
