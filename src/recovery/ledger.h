// Which mends are in force for the loaded manifest, which edges get them, and which outputs were
// built without one that they need. Only for the thread that runs the build.
//
// A mend is in force while the edge that it answered has the same command. Otherwise it rests and
// is kept: torch writes the manifests of several extensions to one folder in turn.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "build/job_policy.h"
#include "recovery/memory.h"
#include "toolchain/host.h"

namespace ukemi {

// A job's call with its mends applied.
struct MendPlan {
  EditedCall edited;
  std::vector<int> mends;
};

class Ledger {
 public:
  // `folder` is ours, inside the build's. A file that cannot be used is named in complaint().
  Ledger(const JobCatalog& catalog, std::string folder, MendMode mode, bool extension, Host& host);

  const JobCatalog& catalog() const { return catalog_; }
  const std::string& complaint() const { return complaint_; }
  bool is_in_use() const { return !memory_.mends.empty() || !memory_.built.empty(); }
  const std::vector<Mend>& mends() const { return memory_.mends; }
  const Mend* find(int id) const;
  const std::vector<Gpu>& earlier_gpus() const { return memory_.gpus; }

  MendPlan plan(const Job& job, const CompilerCall& call,
                const std::vector<int>& excluded = {}) const;
  // Those of one of the plan's mends, without any that a later mend has done away with.
  Hazards hazards(const MendPlan& plan, int id) const;
  // Whether the plan has a mend for the whole build that is not among `had`.
  bool lacks_binding_mend(const MendPlan& plan, const std::vector<int>& had) const;
  std::vector<std::string> stale_outputs() const;
  // The outputs on disk that were built with this mend.
  std::vector<std::string> outputs_with(int id) const;

  int adopt(Mend mend);
  void withdraw(int id);
  void record_built(const Job& job, const std::vector<int>& mends,
                    const std::vector<int>& excluded);
  void record_announced(int id);

 private:
  void review();
  void note_covered_gpus();
  // Empty unless the output on disk is the one that was recorded.
  Built record_of(const Job& job) const;
  void tidy();
  void save();

  const JobCatalog& catalog_;
  std::string folder_;
  MendMode mode_;
  bool extension_;
  Host& host_;
  Memory memory_;
  std::set<int> in_force_;
  std::string complaint_;
  bool tidied_ = false;
};

}  // namespace ukemi
