// -t rules: the rules of the top-level manifest.
#include "tools/tool.h"
#include "ui/messages.h"

namespace ukemi {

Result<int> run_rules(const ToolCall& call) {
  constexpr std::string_view kUsage = R"(usage: ninja -t rules [options]

options:
  -d     also print the description of the rule
  -h     print this message
)";
  const std::optional<ToolOptions> options = read_tool_options(call, {{'d'}}, kUsage);
  if (!options) return 1;
  const Graph& graph = call.workspace.graph;
  for (const auto& [name, rule] : graph.top_scope().own_rules()) {
    std::string line(name);
    if (options->has('d') && rule.key(Symbol::kDescription)) {
      line += ": ";
      for (const Piece& piece : *rule.key(Symbol::kDescription)) {
        line += piece.text;
        if (piece.variable != Symbol::kNone)
          line += cat("${", graph.symbol_name(piece.variable), '}');
      }
    }
    write_stdout(line + '\n');
  }
  return 0;
}

}  // namespace ukemi
