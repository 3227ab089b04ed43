#include "accelerate/compiler_identity.h"

#include "accelerate/record.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/quote.h"
#include "base/text.h"
#include "process/capture.h"
#include "toolchain/options.h"
#include "toolchain/pattern.h"

namespace ukemi {

Result<CompilerIdentity> identify_compiler(const std::vector<std::string>& words,
                                           const std::string& setting,
                                           const std::atomic<bool>& cancelled) {
  CompilerIdentity compiler{.program = setting + quote_word(words.front()),
                            .command = quote_word(words.front())};
  for (const CallOption& option : make_options(ToolKind::kHost, {words.begin() + 1, words.end()})) {
    const bool shapes_code = option.kind == Opt::kOther || option.kind == Opt::kStandard;
    if (shapes_code && !matches(option.spelling, R"(\A'?-(x|f\w+-prefix-map))")) {
      compiler.command += " " + option.spelling;
    }
  }
  // GCC answers with its checksum, its search path, and what -march=native means here.
  const Captured answer =
      capture(cat(setting, "LC_ALL=C ", compiler.command, " -v -fsyntax-only -x c++ /dev/null"),
              std::chrono::seconds(30), cancelled);
  if (answer.exit_code != 0) return Error{cat(words.front(), " does not say what it is")};
  const std::string facts = substitute(answer.output, "^GGC heuristics.*", "");
  compiler.identity = digest({compiler.command, replace_all(facts, files::real_path("."), ".")});
  if (const std::optional<Match> gcc = search(facts, R"(^gcc version (.*?) (\(.*\)) *$)")) {
    compiler.signature = cat("GCC: ", gcc->groups[1], " ", gcc->groups[0]);
  }
  return compiler;
}

std::string locale_settings() {
  std::string settings;
  for (const char* name : {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "GCC_COLORS"}) {
    settings += environment(name) + "\n";
  }
  return settings;
}

}  // namespace ukemi
