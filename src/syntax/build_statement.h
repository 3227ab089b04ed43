// Reads a `build` statement and adds its edge to the graph.
#pragma once

#include <vector>

#include "graph/expander.h"
#include "syntax/lexer.h"
#include "syntax/manifest.h"
#include "syntax/values.h"

namespace ukemi {

// One object serves every statement, so that its lists are allocated once.
class BuildStatementParser {
 public:
  BuildStatementParser(Graph& graph, ValueMaker& values, const ManifestOptions& options)
      : graph_(graph), values_(values), options_(options), expander_(graph) {}

  // The keyword has been read.
  Result<> parse(Lexer& lexer, const Scope& scope);

 private:
  Result<> read_line(Lexer& lexer, Edge& edge);
  Result<> read_bindings(Lexer& lexer, Edge& edge);
  // These errors have no place yet.
  Result<> connect(EdgeId id);
  Result<> choose_pool(Edge& edge);
  Result<std::span<NodeId>> intern_paths(const std::vector<RawText>& paths, const Edge& edge);
  Result<> claim_outputs(EdgeId id, std::span<const NodeId> outputs);
  std::span<NodeId> without_self_reference(Edge& edge, std::span<NodeId> inputs);
  Result<> connect_dyndep(EdgeId id);

  Graph& graph_;
  ValueMaker& values_;
  const ManifestOptions& options_;
  Expander expander_;
  std::vector<RawText> outputs_;
  std::vector<RawText> inputs_;
  std::vector<RawText> validations_;
  std::vector<Binding> bindings_;
  size_t explicit_outputs_ = 0;
  size_t explicit_inputs_ = 0;
  size_t timed_inputs_ = 0;
};

}  // namespace ukemi
