// The core's one seam: what to run for an edge, and what to do once it has ended.
//
// The core knows nothing of what a policy does. Whatever was run, the logs record the manifest's
// command, so that stock ninja agrees on what is up to date.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ukemi {

// One edge as the manifest states it.
struct Job {
  uint32_t id = 0;  // Distinct among the edges of one loaded manifest.
  std::string rule;
  std::string command;
  uint64_t command_hash = 0;  // Of the command and its response file, whatever the log's version.
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;  // The explicit ones.
  std::string depfile;
  bool console = false;
  bool generator = false;
};

// A policy's view of the loaded manifest. Only for the thread that runs the build.
class JobCatalog {
 public:
  virtual ~JobCatalog() = default;

  virtual std::string state_directory() const = 0;                // $builddir, or ".".
  virtual bool has_rule(std::string_view name) const = 0;         // At the top level.
  virtual std::string variable(std::string_view name) const = 0;  // At the top level.
  virtual std::optional<Job> producer(std::string_view output) const = 0;
  // Every edge that is not phony. Expands every command, so it is not for a no-op's path.
  virtual std::vector<Job> jobs() const = 0;
};

struct Attempt {
  std::string command;
  std::vector<std::pair<std::string, std::string>> environment;  // Set over the inherited one.
  // Files to record as dependencies of an edge with `deps`, beside those that the depfile names.
  std::vector<std::string> extra_dependencies;
};

struct Outcome {
  int exit_code = 0;  // As ninja reports it: 128 + N for signal N.
  std::string output;
};

struct Verdict {
  enum class Action {
    kFinish,  // Report `outcome` as the edge's result.
    kRetry,   // Remove what the attempt wrote, and call prepare() again, in the same slot.
    kReplan,  // Report nothing and log nothing for this edge. Start no more jobs, let the running
              // ones end, then scan again from stale_outputs() and go on building.
  };
  Action action = Action::kFinish;
  Outcome outcome;
  std::string notice;  // Lines to show now, whatever the action.
};

// All calls, and all calls of the `done` functions, happen on the thread that runs the build.
// `done` is called exactly once, at once or later; a job keeps its slot until then.
class JobPolicy {
 public:
  // Runs `work` on another thread, and afterwards `then` on the build's thread.
  using Offload = std::function<void(std::function<void()> work, std::function<void()> then)>;

  virtual ~JobPolicy() = default;

  // Called each time a manifest has been loaded for a build. Both stay valid until the next call
  // or the end of the build.
  virtual void begin(const JobCatalog& catalog, Offload offload) = 0;

  // Asked before each scan: outputs to rebuild although ninja's rules may find them up to date.
  virtual std::vector<std::string> stale_outputs() = 0;

  // False lets the core run this command as it stands, without building a Job. It still calls
  // conclude() if the command fails.
  virtual bool watches(std::string_view command) const = 0;

  // Neither is called in a dry run, for a console edge, or once the build has been interrupted.
  virtual void prepare(const Job& job, std::function<void(Attempt)> done) = 0;
  virtual void conclude(const Job& job, Outcome outcome, std::function<void(Verdict)> done) = 0;

  // The build was interrupted: make offloaded work end soon. The core waits for it.
  virtual void interrupt() = 0;

  // The build is over; `error` is why, if it failed. Returns the lines with which its output ends.
  virtual std::string finish(int exit_code, std::string_view error) = 0;
};

}  // namespace ukemi
