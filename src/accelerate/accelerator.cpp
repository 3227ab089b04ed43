#include "accelerate/accelerator.h"

#include <utility>

#include "accelerate/compilation.h"
#include "accelerate/slim_headers.h"
#include "base/debug_log.h"
#include "base/lists.h"
#include "base/text.h"

namespace ukemi {

void Accelerator::begin(const JobCatalog& catalog, Offload offload) {
  catalog_ = &catalog;
  shop_.offload = offload;
  active_.reset();
  last_commands_.clear();
  slim_jobs_.clear();
  inner_.begin(catalog, std::move(offload));
}

std::string Accelerator::slim_folder() const {
  return catalog_->state_directory() + "/.ukemi/slim-1";
}

std::vector<std::string> Accelerator::stale_outputs() {
  std::vector<std::string> stale = inner_.stale_outputs();
  if (mode_ == FastMode::kSlim) return stale;
  for (const std::string& object : slim_objects().all()) {
    // Only conclude() takes an object off the list.
    const std::optional<Job> job = catalog_->producer(object);
    if (job && !job->console && watches(job->command)) stale.push_back(object);
  }
  return stale;
}

void Accelerator::activate() {
  active_ = mode_ != FastMode::kOff && applies_(*catalog_);
  shop_.compiles_to_start = shop_.running_jobs = 0;
  for (const Job& job : *active_ ? catalog_->jobs() : std::vector<Job>()) {
    if (!job.depfile.empty()) ++shop_.compiles_to_start;
  }
}

void Accelerator::prepare(const Job& job, std::function<void(Attempt)> done) {
  if (!active_) activate();
  if (!*active_) return inner_.prepare(job, std::move(done));
  if (!last_commands_.contains(job.id) && !job.depfile.empty()) --shop_.compiles_to_start;
  ++shop_.running_jobs;
  slim_jobs_.erase(job.id);
  inner_.prepare(job, [this, id = job.id, output = job.outputs.front(), done = std::move(done)](
                          Attempt attempt) { accelerate(id, output, std::move(attempt), done); });
}

void Accelerator::accelerate(uint32_t job, const std::string& output, Attempt attempt,
                             const std::function<void(Attempt)>& done) {
  // Whoever asks for the same command again distrusts what came of it.
  const bool repeated = std::exchange(last_commands_[job], attempt.command) == attempt.command;
  if (repeated || attempt.room != Attempt::Room::kUsual || !attempt.environment.empty()) {
    return done(std::move(attempt));
  }
  const Result<TameCall> tame = tame_call(attempt.command);
  if (!tame) {
    debug_log(cat("fast: plain, because ", tame.error().message, ": ", attempt.command));
    return done(std::move(attempt));
  }
  const auto hand_over = [this, job, attempt, real = *tame,
                          done](const std::optional<SlimCall>& slim) {
    Attempt faster = attempt;
    if (slim) append(faster.extra_dependencies, slim->hidden);
    faster.perform = [this, job, plain = attempt.command, real, slim](StepRunner& runner) {
      const auto bench = std::make_shared<Workbench>(shop_, runner, traits(plain), real.object);
      const auto finish = [bench](Outcome outcome) { bench->finish(std::move(outcome)); };
      if (!slim) return compile_exactly(bench, real, plain, finish);
      compile_slim(bench, *slim, real, plain, [this, job, finish](Outcome outcome, bool served) {
        if (served) slim_jobs_.insert(job);
        finish(std::move(outcome));
      });
    };
    done(std::move(faster));
  };
  if (mode_ != FastMode::kSlim) return hand_over(std::nullopt);
  // Before the attempt starts: a header that is newer than that would leave the edge dirty.
  const auto slim = std::make_shared<std::optional<SlimCall>>();
  shop_.offload(
      [slim, tame, output, folder = slim_folder(), objects = slim_objects()] {
        *slim = slim_call(*tame, folder);
        if (*slim && !objects.add(output)) slim->reset();
      },
      [=] { hand_over(*slim); });
}

void Accelerator::conclude(const Job& job, Outcome outcome, std::function<void(Verdict)> done) {
  --shop_.running_jobs;
  inner_.conclude(
      job, std::move(outcome),
      [this, id = job.id, output = job.outputs.front(), done = std::move(done)](Verdict verdict) {
        const bool is_exact = verdict.action == Verdict::Action::kFinish &&
                              verdict.outcome.exit_code == 0 && !slim_jobs_.contains(id);
        if (is_exact && slim_objects().remove(output) && mode_ != FastMode::kSlim) {
          verdict.notice +=
              cat("ukemi: rebuilt ", output,
                  " with all of torch's headers, because UKEMI_FAST is no longer slim\n");
        }
        done(std::move(verdict));
      });
}

void Accelerator::interrupt() {
  shop_.interrupted = true;
  inner_.interrupt();
}

std::string Accelerator::finish(int exit_code, std::string_view error) {
  if (!shop_.interrupted) shop_.headers.make_ordered();
  return inner_.finish(exit_code, error);
}

}  // namespace ukemi
