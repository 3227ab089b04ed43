// Carries out one plan: starts edges as far as the limits allow, and takes in their results.
#pragma once

#include <optional>
#include <vector>

#include "build/executor.h"
#include "build/plan.h"
#include "build/recorder.h"
#include "process/jobserver.h"

namespace ukemi {

struct JobLimit {
  int parallelism = 1;
  Jobserver* jobserver = nullptr;  // Where there is one, it decides instead.
};

// What outlasts a plan when the policy asks for a new one.
struct BuildTally {
  int failures = 0;
  int exit_code = 0;  // Of the latest failure.
  IdSet<EdgeId> failed;
  IdSet<EdgeId> succeeded;
  std::vector<EdgeId> withdrawn;  // The edges that have asked for a new plan.
};

class Scheduler {
 public:
  enum class End { kComplete, kFailed, kInterrupted, kReplan };

  Scheduler(const BuildContext& context, Plan& plan, EventLoop& loop, JobPolicy* policy,
            JobLimit limit, BuildTally& tally);

  // No job is left running, however it ends.
  Result<End> run();

 private:
  Result<End> run_jobs();
  bool may_start() const;
  bool has_capacity() const;
  Result<> start_jobs();
  Result<> start_job(EdgeId id);
  Result<> take_in(JobResult& result);
  bool is_forced(EdgeId id) const;
  bool follows_new_work(EdgeId id) const;
  void return_tokens();

  BuildContext context_;
  Plan& plan_;
  EventLoop& loop_;
  JobLimit limit_;
  BuildTally& tally_;
  Executor executor_;
  Recorder recorder_;
  IdSet<EdgeId> new_work_;  // What has run under this plan, and the phony edges after it.
  bool replan_ = false;
  int load_headroom_ = 0;  // The jobs that -l still allows in this round of starts.
};

}  // namespace ukemi
