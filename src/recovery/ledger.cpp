#include "recovery/ledger.h"

#include <algorithm>

#include "base/debug_log.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "recovery/premises.h"

namespace ukemi {
namespace {

constexpr size_t kMostMends = 1000;
constexpr const char* kMendsFileName = "/mends.cbor";
// Every mended output depends on this file, so none outlasts the memory of its mends.
constexpr const char* kTokenName = "/mended";

bool shapes_the_output(const Mend& mend) { return mend.remedy.mend_class != MendClass::kResources; }

// It answers a mishap, not a fault of the set-up.
bool is_single_use(const Mend& mend) {
  return std::ranges::any_of(mend.remedy.edits, [](const Edit& edit) {
    return std::holds_alternative<RunAgain>(edit) || std::holds_alternative<AskForRoom>(edit);
  });
}

}  // namespace

Ledger::Ledger(const JobCatalog& catalog, std::string folder, MendMode mode, bool extension,
               Host& host)
    : catalog_(catalog),
      folder_(std::move(folder)),
      mode_(mode),
      extension_(extension),
      host_(host) {
  if (mode_ < MendMode::kAuto) return;
  if (!files::exists(folder_ + kMendsFileName)) {
    files::remove_tree(folder_ + kTokenName);
    return;
  }
  Result<Memory> stored = load_memory(folder_ + kMendsFileName);
  if (!stored) {
    complaint_ = stored.error().message;
    if (stored.error().system_code != 0) return;
    files::remove_tree(folder_ + kTokenName);
    save();  // So that it is said once.
    return;
  }
  memory_ = *std::move(stored);
  review();
}

void Ledger::review() {
  bool toolchain_changed = false;
  std::set<int> lapsed;
  for (const Mend& mend : memory_.mends) {
    const std::optional<Job> origin = catalog_.producer(mend.output);
    if (!origin || origin->command_hash != mend.command_hash) continue;
    in_force_.insert(mend.id);
    if (still_holds(mend, host_)) continue;
    lapsed.insert(mend.id);
    toolchain_changed = toolchain_changed || shapes_the_output(mend);
  }
  // Later mends build on earlier ones, so they are found again together.
  if (toolchain_changed) lapsed = in_force_;
  std::erase_if(memory_.mends, [&](const Mend& mend) { return lapsed.contains(mend.id); });
  std::erase_if(in_force_, [&](int id) { return lapsed.contains(id); });
  const size_t known_gpus = memory_.gpus.size();
  note_covered_gpus();
  if (memory_.gpus.size() != known_gpus) save();
}

void Ledger::note_covered_gpus() {
  for (const int id : in_force_) {
    const std::optional<Coverage>& coverage = find(id)->remedy.coverage;
    if (!coverage) continue;
    for (const Gpu gpu : host_.gpus()) add_once(memory_.gpus, gpu);
  }
}

const Mend* Ledger::find(int id) const {
  const auto found = std::ranges::find(memory_.mends, id, &Mend::id);
  return found == memory_.mends.end() ? nullptr : &*found;
}

MendPlan Ledger::plan(const Job& job, const CompilerCall& call,
                      const std::vector<int>& excluded) const {
  MendPlan plan{.edited = {.call = call, .helper_folder = folder_ + "/headers"}};
  for (const Mend& mend : memory_.mends) {
    if (!in_force_.contains(mend.id) || has(excluded, mend.id)) continue;
    if (mode_ < mode_needed(mend.remedy.mend_class, extension_)) continue;
    if (mend.remedy.reach == Reach::kEdge && mend.output != job.outputs.front()) continue;
    if (call.tool() == ToolKind::kOther && shapes_the_output(mend)) continue;
    if (!plan.edited.apply(mend.remedy.edits)) continue;
    plan.mends.push_back(mend.id);
    if (shapes_the_output(mend) && plan.edited.helpers.try_emplace(folder_ + kTokenName).second) {
      plan.edited.extra_dependencies.push_back(folder_ + kTokenName);
    }
  }
  return plan;
}

Hazards Ledger::hazards(const MendPlan& plan, int id) const {
  if (!find(id)->remedy.coverage) return {};
  Targets built;
  for (const int other : plan.mends) {
    if (const std::optional<Coverage>& later = find(other)->remedy.coverage) built = later->built;
  }
  const auto is_gone = [&](Arch arch) {
    return std::ranges::find(built, arch, &Target::source) == built.end();
  };
  Hazards hazards = find(id)->remedy.coverage->hazards;
  std::erase_if(hazards.shifts, [&](const Shift& shift) { return is_gone(shift.to); });
  std::erase_if(hazards.unassembled, is_gone);
  return hazards;
}

bool Ledger::lacks_binding_mend(const MendPlan& plan, const std::vector<int>& had) const {
  return std::ranges::any_of(
      plan.mends, [&](int id) { return find(id)->remedy.reach == Reach::kBuild && !has(had, id); });
}

Built Ledger::record_of(const Job& job) const {
  const auto built = memory_.built.find(job.outputs.front());
  const bool ours = built != memory_.built.end() &&
                    built->second.command_hash == job.command_hash &&
                    built->second.stamp == files::stamp(job.outputs.front());
  return ours ? built->second : Built();
}

std::vector<std::string> Ledger::stale_outputs() const {
  std::vector<std::string> stale;
  for (const auto& [output, built] : memory_.built) {
    const auto is_in_force = [&](int id) { return in_force_.contains(id); };
    if (std::ranges::all_of(built.mends, is_in_force)) continue;
    const std::optional<Job> job = catalog_.producer(output);
    // Whatever its time says: tar and container layers round it.
    if (job && job->command_hash == built.command_hash) stale.push_back(output);
  }
  if (std::ranges::none_of(in_force_,
                           [&](int id) { return find(id)->remedy.reach == Reach::kBuild; })) {
    return stale;
  }
  for (const Job& job : catalog_.jobs()) {
    if (job.console || !files::exists(job.outputs.front())) continue;
    const Result<CompilerCall> call = CompilerCall::parse(job.command);
    const Built built = record_of(job);
    if (call && lacks_binding_mend(plan(job, *call, built.excluded), built.mends)) {
      add_once(stale, job.outputs.front());
    }
  }
  return stale;
}

std::vector<std::string> Ledger::outputs_with(int id) const {
  std::vector<std::string> outputs;
  for (const auto& [output, built] : memory_.built) {
    if (has(built.mends, id) && built.stamp == files::stamp(output)) outputs.push_back(output);
  }
  return outputs;
}

int Ledger::adopt(Mend mend) {
  // More room still takes the place of more room.
  const auto asks_for_room = [&](const Mend& other) {
    return other.output == mend.output && other.rule == mend.rule && !other.remedy.edits.empty() &&
           std::holds_alternative<AskForRoom>(other.remedy.edits.front());
  };
  const auto lesser = std::ranges::find_if(memory_.mends, asks_for_room);
  if (asks_for_room(mend) && lesser != memory_.mends.end()) withdraw(lesser->id);
  mend.id = ++memory_.last_id;
  in_force_.insert(mend.id);
  memory_.mends.push_back(std::move(mend));
  const auto oldest_resting = std::ranges::find_if(
      memory_.mends, [&](const Mend& other) { return !in_force_.contains(other.id); });
  if (memory_.mends.size() > kMostMends && oldest_resting != memory_.mends.end()) {
    memory_.mends.erase(oldest_resting);
  }
  note_covered_gpus();
  save();
  return memory_.last_id;
}

void Ledger::withdraw(int id) {
  in_force_.erase(id);
  std::erase_if(memory_.mends, [&](const Mend& mend) { return mend.id == id; });
  save();
}

void Ledger::record_built(const Job& job, const std::vector<int>& mends,
                          const std::vector<int>& excluded) {
  const std::string& output = job.outputs.front();
  Built built{job.command_hash, files::stamp(output), mends, excluded};
  std::erase_if(built.mends,
                [&](int id) { return find(id) != nullptr && !shapes_the_output(*find(id)); });
  if (built.mends.empty() && memory_.built.erase(output) == 0) return;
  if (!built.mends.empty()) memory_.built[output] = std::move(built);
  save();
}

void Ledger::record_announced(int id) {
  const auto mend = std::ranges::find(memory_.mends, id, &Mend::id);
  if (mend == memory_.mends.end() || mend->announced) return;
  mend->announced = true;
  save();
}

// Drops what would pile up: the records of outputs that are gone, and the drafts of killed builds.
void Ledger::tidy() {
  std::erase_if(memory_.built, [](const auto& entry) { return !files::exists(entry.first); });
  for (const std::string& path : files::list(folder_)) {
    if (contains(path, cat(kMendsFileName, "."))) files::remove_tree(path);
  }
}

// A folder that cannot be written costs only the memory: the mends are found again next time.
void Ledger::save() {
  if (!std::exchange(tidied_, true)) tidy();
  Memory lasting = memory_;
  std::erase_if(lasting.mends, is_single_use);
  if (lasting.mends.empty() && lasting.built.empty() && !files::exists(folder_ + kMendsFileName))
    return;
  if (const Result<> saved = save_memory(folder_ + kMendsFileName, lasting); !saved) {
    debug_log(saved.error().message);
  }
}

}  // namespace ukemi
