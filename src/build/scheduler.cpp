#include "build/scheduler.h"

#include <algorithm>
#include <climits>

#include "process/processors.h"

namespace ukemi {

Scheduler::Scheduler(const BuildContext& context, Plan& plan, EventLoop& loop, JobPolicy* policy,
                     JobLimit limit, BuildTally& tally)
    : context_(context),
      plan_(plan),
      loop_(loop),
      limit_(limit),
      tally_(tally),
      executor_(context, loop, policy),
      recorder_(context_, plan) {}

Result<Scheduler::End> Scheduler::run() {
  plan_.start();
  Result<End> end = run_jobs();
  if (!end || *end == End::kInterrupted) executor_.abort();
  return_tokens();
  return end;
}

Result<Scheduler::End> Scheduler::run_jobs() {
  while (plan_.has_work()) {
    if (loop_.interrupt_signal() != 0) return End::kInterrupted;
    UKEMI_TRY(start_jobs());
    return_tokens();
    if (executor_.size() == 0) break;
    Result<std::optional<JobResult>> result = executor_.take();
    UKEMI_TRY(result);
    if (!*result) {
      loop_.wait();
    } else if ((*result)->outcome.exit_code == kInterruptedExitCode && !(*result)->replan) {
      return End::kInterrupted;
    } else {
      UKEMI_TRY(take_in(**result));
    }
  }
  if (replan_ && tally_.failures < context_.options.failures_allowed) return End::kReplan;
  return plan_.has_work() || tally_.failures > 0 ? End::kFailed : End::kComplete;
}

bool Scheduler::may_start() const {
  return !replan_ && tally_.failures < context_.options.failures_allowed;
}

bool Scheduler::has_capacity() const {
  if (context_.options.dry_run || executor_.size() == 0) return true;
  if (load_headroom_ <= 0) return false;
  return limit_.jobserver != nullptr ? limit_.jobserver->try_reserve(executor_.size() + 1)
                                     : executor_.size() < static_cast<size_t>(limit_.parallelism);
}

Result<> Scheduler::start_jobs() {
  const double max_load = context_.options.max_load;
  load_headroom_ =
      max_load > 0 ? static_cast<int>(std::min(max_load - load_average(), 1e9)) : INT_MAX;
  while (may_start() && plan_.peek() != EdgeId::kNone && has_capacity()) {
    const EdgeId id = plan_.peek();
    plan_.pop();
    if (context_.workspace.graph.edge(id).phony()) {
      if (follows_new_work(id)) new_work_.insert(id);
      UKEMI_TRY(plan_.note_success(id));
    } else if (tally_.succeeded.contains(id) && !is_forced(id) && !follows_new_work(id)) {
      // An edge that is always dirty, and has run under an earlier plan.
      context_.observer.unplanned(context_.view(id));
      UKEMI_TRY(plan_.note_success(id));
    } else if (tally_.failed.contains(id)) {  // Under an earlier plan, which has counted it.
      context_.observer.unplanned(context_.view(id));
      plan_.note_failure(id);
    } else {
      UKEMI_TRY(start_job(id));
    }
  }
  return {};
}

Result<> Scheduler::start_job(EdgeId id) {
  Workspace& workspace = context_.workspace;
  const Timed timed(workspace.stats, "StartEdge");
  // A generator may call `ninja -t restat`, which replaces the log.
  if (!context_.options.dry_run &&
      workspace.expander.is_set(workspace.graph.edge(id), Symbol::kGenerator)) {
    static_cast<void>(workspace.build_log().close());  // The next record reports any trouble.
  }
  --load_headroom_;
  UKEMI_TRY(context_.observer.started(context_.view(id), context_.now_ms()));
  return executor_.start(id);
}

Result<> Scheduler::take_in(JobResult& result) {
  if (result.replan) {
    replan_ = true;
    tally_.withdrawn.push_back(result.edge);
    context_.observer.withdrawn(context_.view(result.edge));
    return {};
  }
  Result<> recorded = recorder_.record(result);
  if (result.outcome.exit_code != 0) {
    ++tally_.failures;
    tally_.exit_code = result.outcome.exit_code;
    tally_.failed.insert(result.edge);
  } else {
    tally_.succeeded.insert(result.edge);
    new_work_.insert(result.edge);
  }
  return recorded;
}

bool Scheduler::is_forced(EdgeId id) const {
  return std::ranges::any_of(context_.workspace.graph.edge(id).outputs,
                             [&](NodeId output) { return context_.scan.is_forced(output); });
}

bool Scheduler::follows_new_work(EdgeId id) const {
  const Graph& graph = context_.workspace.graph;
  return std::ranges::any_of(graph.edge(id).inputs, [&](NodeId input) {
    const EdgeId producer = graph.producer(input);
    return producer != EdgeId::kNone && new_work_.contains(producer);
  });
}

void Scheduler::return_tokens() {
  if (limit_.jobserver != nullptr) limit_.jobserver->keep_only(executor_.size());
}

}  // namespace ukemi
