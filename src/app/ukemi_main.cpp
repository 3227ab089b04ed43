#include "app/ukemi_main.h"

#include <cstdio>

#include "base/text.h"
#include "recovery/report.h"

namespace ukemi {
namespace {

struct Subcommand {
  std::string_view name;
  std::string_view arguments;
  std::string_view purpose;
  Result<int> (*run)(Arguments);
};

constexpr Subcommand kSubcommands[] = {
    {"why", "[DIR|LOG|-] [--json]",
     "Explains your latest build, the latest in DIR, or a saved log (- for standard input).",
     why_command},
    {"doctor", "[--json]",
     "Checks the set-up before a build, and changes nothing. Exits 1 on a problem.",
     doctor_command},
    {"run", "-- COMMAND...",
     "Runs a command with Ukemi as its ninja, CUDA_HOME repaired and its libraries findable.",
     run_command},
    {"unlock", "[DIR]", "Removes torch's lock where its owner is provably dead.", unlock_command},
    {"report", "[DIR] [-o FILE] [--trace]",
     "Writes a page with the latest build's timeline, memory and mends, or a Chrome trace.",
     report_command},
    {"cache", "[--clear] [--json]", "Shows or empties the store of precompiled headers.",
     cache_command},
};

constexpr std::string_view kSettings = R"(
Under the name ninja, this program builds, and mends the compiler calls that fail.

  UKEMI_MEND         auto (default), all, risky, explain or off
  UKEMI_GPUS         the GPUs that the result must run on, as "8.6;9.0", or none
  UKEMI_SEARCH_PATH  further folders that hold toolkits or compilers
  UKEMI_LOG          a file for the debug log
  MAX_JOBS           the default -j in an extension build
)";

std::string usage_of(const Subcommand& command) {
  return cat("usage: ukemi ", command.name, " ", command.arguments, "\n  ", command.purpose, "\n");
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Result<int> dispatch(const Arguments& arguments) {
  if (arguments.empty() || asks_for_help(arguments[0])) {
    for (const Subcommand& command : kSubcommands) print(usage_of(command));
    print(kSettings);
    return arguments.empty() ? 2 : 0;
  }
  if (arguments[0] == "--version") {
    print("ukemi " UKEMI_VERSION "\n");
    return 0;
  }
  for (const Subcommand& command : kSubcommands) {
    if (arguments[0] != command.name) continue;
    if (arguments.size() == 1 || !asks_for_help(arguments[1])) {
      return command.run({arguments.begin() + 1, arguments.end()});
    }
    print(usage_of(command));
    return 0;
  }
  return Error{cat("there is no command \"", arguments[0], "\"; `ukemi --help` lists them")};
}

}  // namespace

int ukemi_main(const Arguments& arguments) {
  const Result<int> status = dispatch(arguments);
  if (status) return *status;
  std::fputs(own_line("error: " + status.error().message).c_str(), stderr);
  return 2;
}

bool take_flag(Arguments& arguments, std::string_view flag) {
  return std::erase(arguments, flag) > 0;
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

}  // namespace ukemi
