// Turns raw text into the strings and templates that the graph keeps.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "graph/graph.h"
#include "syntax/lexer.h"

namespace ukemi {

class ValueMaker {
 public:
  explicit ValueMaker(Graph& graph) : graph_(graph) {}

  // Looks variables up in `locals`, then in `scope`. Both results last until the next call.
  std::string_view expand(const RawText& raw, const Scope& scope,
                          std::span<const Binding> locals = {});
  std::string_view expand_path(const RawText& raw, const Scope& scope,
                               std::span<const Binding> locals = {});

  // Expands the value and stores it in the graph.
  Binding make_binding(const Lexer::Assignment& assignment, const Scope& scope);
  Template make_template(const RawText& raw);

 private:
  Graph& graph_;
  std::string expanded_;
  std::string normal_;
  IdVector<Symbol, std::string_view> latest_values_;
};

}  // namespace ukemi
