// The part of the plan that takes in a dyndep file, once the build has brought it up to date.
#include <algorithm>

#include "build/plan.h"

namespace ukemi {

Result<> Plan::load_dyndep(NodeId file) {
  const Result<std::vector<DyndepEntry>> loaded = scan_.load_dyndep(file);
  UKEMI_TRY(loaded);
  const auto is_planned = [&](EdgeId edge) { return entries_[edge].stage != Stage::kAbsent; };
  for (const DyndepEntry& entry : *loaded) {
    if (!is_planned(entry.edge)) continue;
    for (const NodeId input : entry.inputs) waiters_.ensure(input).push_back({entry.edge, true});
  }
  const size_t known_count = order_.size();
  UKEMI_TRY(rejudge_dependents(file));

  std::vector<EdgeId> candidates = waiters_of(file);
  for (const DyndepEntry& entry : *loaded) {
    if (!is_planned(entry.edge) || scan_.state(entry.edge).ready) continue;
    const NodeId user = graph_.edge(entry.edge).outputs.front();
    for (const NodeId input : entry.inputs) UKEMI_TRY(add_tree(input, user, &candidates));
  }
  const std::span<const EdgeId> added = std::span(order_).subspan(known_count);
  if (context_.options.order_by_duration && !added.empty()) weigh(added);
  candidates.insert(candidates.end(), added.begin(), added.end());
  std::ranges::sort(candidates);
  push_edges(candidates);
  return {};
}

// What the file says can make anything downstream of it dirty, or close a cycle.
Result<> Plan::rejudge_dependents(NodeId file) {
  for (const NodeId output : forget_dependents(file)) {
    const Result<std::vector<NodeId>> validations = scan_.judge(output);
    UKEMI_TRY(validations);
    for (const NodeId validation : *validations) {
      if (!scan_.is_ready(validation)) UKEMI_TRY(add_tree(validation, NodeId::kNone));
    }
    const EdgeId edge = graph_.producer(output);
    if (entries_[edge].stage == Stage::kPassive && scan_.file(output).dirty) want(edge);
    // An edge may look clean now, say by a new `restat`. It will still run, so others must wait.
    if (entries_[edge].stage != Stage::kPassive) scan_.state(edge).ready = false;
  }
  return {};
}

// Makes the scan forget the planned edges downstream of the file, and returns their outputs.
std::vector<NodeId> Plan::forget_dependents(NodeId file) {
  std::vector<NodeId> outputs = {file};
  for (size_t next = 0; next < outputs.size(); ++next) {
    for (const EdgeId id : waiters_of(outputs[next])) {
      EdgeState& state = scan_.state(id);
      if (state.visit == EdgeState::Visit::kNotYet) continue;
      state.visit = EdgeState::Visit::kNotYet;
      entries_[id].ready_inputs = entries_[id].clean_inputs = 0;
      const Edge& edge = graph_.edge(id);
      outputs.insert(outputs.end(), edge.outputs.begin(), edge.outputs.end());
    }
  }
  outputs.erase(outputs.begin());
  std::ranges::sort(outputs);
  return outputs;
}

}  // namespace ukemi
