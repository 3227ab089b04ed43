// The job policy that mends: it edits each compiler call with the mends in force, has failures
// examined off the build's thread, and retries.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "build/job_policy.h"
#include "recovery/examination.h"
#include "recovery/ledger.h"
#include "recovery/narrator.h"
#include "recovery/torch_lock.h"

namespace ukemi {

class RecoveryEngine : public JobPolicy {
 public:
  static constexpr size_t kMostAttempts = 12;  // For one edge in one build.

  RecoveryEngine(MendMode mode, HostSettings settings) : mode_(mode), host_(std::move(settings)) {}

  void begin(const JobCatalog& catalog, Offload offload) override;
  std::vector<std::string> stale_outputs() override;
  bool watches(std::string_view command) const override;
  CommandTraits traits(std::string_view command) const override;
  bool compares_inputs_exactly() const override { return extension_; }
  void prepare(const Job& job, std::function<void(Attempt)> done) override;
  void conclude(const Job& job, Outcome outcome, std::function<void(Verdict)> done) override;
  void interrupt() override;
  void review(const BuildTrace& trace) override { narrator_.note_trace(trace); }
  std::string finish(int exit_code, std::string_view error) override;

 private:
  // A mend that an edge's own failure led to.
  struct Step {
    int mend = 0;
    std::string rule;
    bool is_guess = false;  // It changes what the source means, so it may itself cause errors.
  };

  struct Inspection {
    std::vector<Warning> warnings;
    bool built = false;  // Warnings about a call that never succeeded are of no use.
  };

  // One edge's way through this build.
  struct Course {
    Job job;
    std::optional<CompilerCall> call;  // As the manifest has it.
    std::string unparsed;              // Why there is no call.
    std::optional<MendPlan> plan;      // Of the latest attempt.
    std::optional<Outcome> first_failure;
    Outcome last_failure;
    uint64_t peak_bytes = 0;  // Of any attempt that failed.
    bool running = false;
    std::vector<std::string> fingerprints;  // Of the attempts that failed.
    std::vector<Step> steps;
    std::vector<int> cleared;   // Architecture mends found harmless for this file,
    std::vector<int> excluded;  // and those found harmful.
    std::optional<int> unchecked;
    std::function<void(Verdict)> done;
  };

  Course& course_of(const Job& job);
  bool is_probe(const Job& job);
  MendPlan plan_for(const Course& course) const;
  void check_hazards(Course& course, int id, const Hazards& hazards,
                     std::function<void(Attempt)> done);
  Attempt attempt_for(const Course& course);
  void inspect_beside(const Course& course);
  Verdict succeed(Course& course, Outcome outcome);
  void examine_next();
  bool siblings_mend_may_cure(const Course& course) const;
  Site site_of(const Course& course);
  int enter(const Course& course, Mend mend);
  Verdict adopt(Course& course, Mend mend);
  Verdict give_up(Course& course, const Explanation& explanation);
  void explain_ninjas_error(std::string_view error, int exit_code);
  bool is_running(const std::string& output) const;

  MendMode mode_;
  Host host_;
  const JobCatalog* catalog_ = nullptr;
  Offload offload_;
  std::string folder_;
  bool extension_ = false;
  bool worked_ = false;
  bool interrupted_ = false;
  std::optional<bool> in_probe_folder_;
  std::optional<TorchLockWatch> torch_lock_;
  std::optional<Ledger> ledger_;
  Narrator narrator_;
  std::map<uint32_t, Course> courses_;
  // Failures are examined one at a time, so that a mend found for one serves those waiting.
  std::deque<Course*> waiting_;
  bool examining_ = false;
  std::vector<std::string> damaged_;
  std::map<std::string, Inspection> inspections_;
};

}  // namespace ukemi
