// Sees each started edge through to its result, over as many attempts as the policy asks for.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "build/context.h"
#include "build/job_policy.h"
#include "process/children.h"

namespace ukemi {

struct JobResult {
  EdgeId edge = EdgeId::kNone;
  Outcome outcome;
  bool replan = false;  // The policy wants the edge forgotten and the graph scanned again.
  // Of the last attempt.
  int64_t start_ms = 0;
  FileTime start_time = kMissing;
  std::vector<std::string> extra_dependencies;
};

class Executor {
 public:
  // `policy` may be null.
  Executor(const BuildContext& context, EventLoop& loop, JobPolicy* policy);

  Result<> start(EdgeId edge);
  // The jobs that have been started, and whose result has not been taken.
  size_t size() const { return tasks_.size(); }

  // The next result, if there is one yet. An error means that a later attempt could not start.
  Result<std::optional<JobResult>> take();

  // Ends every job, and removes what it may have left half written.
  void abort();

 private:
  struct Task {
    JobResult result;
    std::optional<Job> job;  // Made only when the policy is consulted.
    bool has_run = false;
  };

  bool consults_policy(const Task& task) const;
  void prepare(Task& task);
  Result<> launch(Task& task, Attempt attempt);
  Result<> make_room(const Edge& edge);
  FileTime read_clock();
  void on_exit(Task& task, Outcome outcome);
  void on_verdict(Task& task, Verdict verdict);
  void remove_written(EdgeId id, bool distrust_times);

  BuildContext context_;
  Workspace& workspace_;
  EventLoop& loop_;
  JobPolicy* policy_;
  std::string clock_probe_;
  std::map<EdgeId, Task> tasks_;
  std::deque<EdgeId> ended_;
  Result<> health_;
  bool aborted_ = false;
  Children children_;
};

}  // namespace ukemi
