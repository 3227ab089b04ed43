// The part of the scan that weighs an edge against what Ukemi has recorded beyond ninja's logs.
#include <algorithm>
#include <array>

#include "base/hash.h"
#include "build/scan.h"
#include "build/whole_file.h"

namespace ukemi {

std::optional<OutputRecord> Scan::record_of(NodeId output) {
  const OutputLog* const log = workspace_.output_log();
  if (log == nullptr) return std::nullopt;
  const LogEntry* const entry = workspace_.build_log().find(output);
  if (entry == nullptr || entry->is_unfinished()) return std::nullopt;
  const OutputRecord record = log->find(graph_.path(output));
  return record.log_time == entry->time ? std::optional(record) : std::nullopt;
}

// CMake gives each of its sources a phony edge.
bool Scan::is_source(NodeId node) const {
  const EdgeId producer = graph_.producer(node);
  return producer == EdgeId::kNone ||
         (graph_.edge(producer).phony() && graph_.edge(producer).inputs.empty());
}

std::vector<NodeId> Scan::sources_of(const Edge& edge) {
  std::vector<NodeId> nodes =
      discovered_.list(edge).value_or(std::nullopt).value_or(std::vector<NodeId>());
  const std::span<const NodeId> timed = edge.timed_inputs();
  nodes.insert(nodes.end(), timed.begin(), timed.end() - edge.discovered_count);
  std::erase_if(nodes, [&](NodeId node) { return !is_source(node) || !files_.learn(node); });
  return nodes;
}

uint64_t Scan::digest(std::span<const NodeId> sources) {
  uint64_t sum = 0;
  for (const NodeId source : sources) {
    const std::array<uint64_t, 3> facts = {rapid_hash(graph_.path(source)),
                                           static_cast<uint64_t>(files_[source].time),
                                           files_[source].size};
    sum += rapid_hash({reinterpret_cast<const char*>(facts.data()), sizeof facts});
  }
  return sum | 1U;
}

// With no digest to go by, after stock ninja for one, the time at which a file was put in its place
// tells. Unless the output has been copied or unpacked too: then that time means nothing.
bool Scan::source_was_replaced(const Edge& edge) {
  constexpr FileTime kSecond = 1'000'000'000;
  const auto status = [&](NodeId node) {
    return workspace_.disk.status(graph_.path(node)).value_or({});
  };
  const FileStatus output = status(edge.outputs.front());
  return output.changed - output.time < kSecond &&
         std::ranges::any_of(sources_of(edge), [&](NodeId source) {
           return status(source).changed > output.changed;
         });
}

bool Scan::output_is_damaged(const Edge& edge, NodeId output,
                             const std::optional<OutputRecord>& record) {
  const std::string_view path = graph_.path(output);
  const uint64_t size = files_[output].size;
  if (record && record->size == OutputRecord::kUnfinished) {
    explanations_.add(output, "the command for ", path, " did not finish");
    return true;
  }
  // Without a record, only the names that compilers and linkers write can be judged.
  const bool has_shrunk = record ? size < record->size
                                 : exact_inputs_ && (path.ends_with(".o") || path.ends_with(".so"));
  // A generator's output is also written by hand, and a link has the size of another file.
  if (!has_shrunk || workspace_.expander.is_set(edge, Symbol::kGenerator) ||
      is_symbolic_link(path.data()) || is_whole_binary(std::string(path))) {
    return false;
  }
  explanations_.add(output, "output ", path, " has been cut to ", size, " bytes");
  return true;
}

}  // namespace ukemi
