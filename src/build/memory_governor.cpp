#include "build/memory_governor.h"

#include <algorithm>
#include <utility>

#include "process/memory.h"

namespace ukemi {
namespace {

constexpr uint64_t kMegabyte = 1U << 20U;
constexpr uint64_t kFastestGrowthPerMs = 2 * kMegabyte;  // A process that only touches new pages.
constexpr uint64_t kLookAheadMs = 80;                    // To measure again, and to stop a job.
constexpr int64_t kSettledMs = 500;

// A command that has outgrown its forecast is taken to be growing still.
uint64_t share_of(const MemoryClaim& claim) {
  const uint64_t expected = claim.need.expected();
  return claim.peak <= expected + expected / 20 ? std::max(expected, claim.peak)
                                                : claim.need.expected_after(claim.peak);
}

uint64_t soon_in_use(const MemoryClaim& claim) {
  const uint64_t unchecked = claim.bytes + claim.bytes_per_ms * kLookAheadMs;
  const uint64_t known = claim.need.remembered * claim.need.width;
  return claim.bytes <= known + known / 20 ? std::min(unchecked, std::max(known, claim.bytes))
                                           : unchecked;
}

void take_reading(MemoryClaim& claim, uint64_t bytes, int64_t now) {
  const auto elapsed = static_cast<uint64_t>(std::max<int64_t>(now - claim.measured_ms, 10));
  claim.bytes_per_ms = (bytes - std::min(bytes, claim.bytes)) / elapsed;
  if (bytes > claim.peak + claim.peak / 50) claim.grown_ms = now;
  claim.bytes = bytes;
  claim.peak = std::max(claim.peak, bytes);
  claim.measured_ms = now;
  claim.need.note_use(bytes);
  // A compiler's peak may come in its last phase. Of anything else a plateau is the best news to be
  // had, and waiting for its end would hold up commands that only sleep.
  if (claim.need.guess == 0 && now - claim.grown_ms >= kSettledMs &&
      !std::exchange(claim.has_taught, true)) {
    claim.need.note_peak(claim.peak);
  }
}

}  // namespace

MemoryGovernor::MemoryGovernor(MemoryLimit limit)
    : limit_(std::move(limit)), kills_(memory_kill_count()) {
  read_budget();
}

// Unless the user has set it, it follows what other programs take and give back.
void MemoryGovernor::read_budget() {
  if (limit_.bytes) {
    budget_ = *limit_.bytes;
    source_ = limit_.source;
  } else if (std::optional<FreeMemory> free = free_memory()) {
    const uint64_t ours = free->bytes + in_use_;
    budget_ = std::max<uint64_t>(ours - std::min(ours / 20, 1024 * kMegabyte), 1);
    source_ = std::move(free->source);
  }
}

bool MemoryGovernor::fits(const MemoryNeed& need, const MemoryNeed* passed_over) const {
  if (budget_ == 0) return true;
  uint64_t total = need.expected();
  uint64_t largest = 0;
  for (const MemoryClaim* claim : claims_) {
    const uint64_t share = share_of(*claim);
    total += share;
    largest = std::max(largest, share);
  }
  // The one passed over must still fit when the largest command has ended.
  return total <= ceiling() &&
         (passed_over == nullptr || total - largest + passed_over->expected() <= ceiling());
}

void MemoryGovernor::add(MemoryClaim& claim, int64_t now) {
  claim.measured_ms = claim.grown_ms = now;
  claim.kills_before = kills_;
  claims_.push_back(&claim);
}

void MemoryGovernor::remove(MemoryClaim& claim) {
  in_use_ -= claim.bytes;
  std::erase(claims_, &claim);
}

std::vector<MemoryClaim*> MemoryGovernor::measure(int64_t now) {
  std::vector<ProcessId> roots;
  roots.reserve(claims_.size());
  for (const MemoryClaim* claim : claims_) roots.push_back(claim->root);
  std::map<ProcessId, uint64_t> sums;
  for (const Census::Member& member : census_.take(roots))
    sums[member.root] += member.resident_bytes;
  in_use_ = 0;
  for (MemoryClaim* claim : claims_) {
    take_reading(*claim, sums[claim->root], now);
    in_use_ += claim->bytes;
  }
  read_budget();
  if (now - kills_read_ms_ >= 1000) {
    kills_ = memory_kill_count();
    kills_read_ms_ = now;
  }
  if (budget_ == 0) return {};
  for (MemoryClaim* claim : claims_) claim->was_tight |= in_use_ > budget_ - budget_ / 5;
  return choose_leavers();
}

std::vector<MemoryClaim*> MemoryGovernor::choose_leavers() {
  std::vector<MemoryClaim*> staying = claims_;
  std::erase_if(staying, [](const MemoryClaim* claim) { return claim->is_leaving; });
  uint64_t soon = 0;
  for (const MemoryClaim* claim : staying) soon += soon_in_use(*claim);
  std::vector<MemoryClaim*> leavers;
  const uint64_t brink = budget_ - budget_ / 100;
  for (size_t i = staying.size(); i-- > 0 && soon > brink && leavers.size() + 1 < staying.size();) {
    if (!staying[i]->need.repeatable) continue;
    soon -= soon_in_use(*staying[i]);
    staying[i]->is_leaving = true;
    leavers.push_back(staying[i]);
  }
  return leavers;
}

int64_t MemoryGovernor::delay_ms() const {
  constexpr uint64_t kSoonest = 20;
  constexpr uint64_t kLatest = 200;
  if (budget_ == 0) return kLatest;
  const uint64_t room = budget_ - std::min(budget_, in_use_);
  const uint64_t growth = kFastestGrowthPerMs * std::max<size_t>(claims_.size(), 1);
  return static_cast<int64_t>(std::clamp(room / growth / 2, kSoonest, kLatest));
}

bool MemoryGovernor::memory_was_short(const MemoryClaim& claim) const {
  return claim.was_tight || memory_kill_count() > claim.kills_before;
}

}  // namespace ukemi
