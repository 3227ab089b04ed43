#include "app/ukemi_main.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "app/subcommands.h"
#include "base/spelling.h"
#include "base/text.h"
#include "process/self.h"
#include "recovery/report.h"

namespace ukemi {
namespace {

std::string row(std::string_view left, size_t width, std::string_view right) {
  return cat("  ", left, std::string(width - std::min(left.size(), width - 1), ' '), right, "\n");
}

std::string overview() {
  std::string text = "usage: ukemi COMMAND [ARGUMENT...]\n       ukemi --version\n\n";
  for (const Subcommand& command : subcommands()) {
    text += row(cat("ukemi ", command.name), 19, command.purpose);
  }
  text += cat("\n`ukemi COMMAND --help` says more.\n\n", kAboutNinja, "\n\n");
  for (const auto& [name, meaning] : documented_variables()) text += row(name, 19, meaning);
  return text;
}

std::string help_of(const Subcommand& command) {
  std::string text = cat(trim(cat("usage: ukemi ", command.name, " ", command.arguments)), "\n\n",
                         command.purpose, "\n", command.details, "\n");
  if (!command.options.empty()) text += "\n";
  for (const SubcommandOption& option : command.options) {
    text += row(cat(option.flag, option.takes_file ? " FILE" : ""), 16, option.meaning);
  }
  return text;
}

bool is_help(const std::string& word) { return word == "--help" || word == "-h"; }

// After the first word, the --help of `ukemi run pip --help` is pip's.
bool asks_for_help(const Subcommand& command, const Arguments& arguments) {
  if (command.operand != OperandKind::kCommand) return std::ranges::any_of(arguments, is_help);
  return !arguments.empty() && is_help(arguments[0]);
}

Result<int> dispatch(const Arguments& arguments) {
  if (arguments.empty() || is_help(arguments[0])) {
    print(overview());
    return arguments.empty() ? 2 : 0;
  }
  if (arguments[0] == "--version") {
    print("ukemi " UKEMI_VERSION "\n");
    return 0;
  }
  const Arguments rest(arguments.begin() + 1, arguments.end());
  Speller speller(arguments[0]);
  for (const Subcommand& command : subcommands()) {
    speller.consider(command.name);
    if (arguments[0] != command.name) continue;
    if (!asks_for_help(command, rest)) return command.run(rest);
    print(help_of(command));
    return 0;
  }
  const std::string guess = speller.suggestion();
  return Error{cat("there is no command \"", arguments[0], "\"", guess.empty() ? ";" : guess,
                   " `ukemi --help` lists them")};
}

}  // namespace

int ukemi_main(const Arguments& arguments) {
  Result<int> status = dispatch(arguments);
  if (status && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
    status = Error{cat("cannot write to standard output: ", std::strerror(errno))};
  }
  if (status) return *status;
  write_stream(stderr, own_line("error: " + status.error().message));
  return 2;
}

bool take_flag(Arguments& arguments, std::string_view flag) {
  return std::erase(arguments, flag) > 0;
}

void print(std::string_view text) { write_stream(stdout, text); }

}  // namespace ukemi
