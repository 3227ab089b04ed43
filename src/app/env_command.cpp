// `ukemi env`: one line that sh, bash, zsh and fish all read alike, so no shell has to be guessed.
// cmd.exe and PowerShell have no such line in common.
#include "app/shim.h"
#include "app/ukemi_main.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/quote.h"
#include "base/text.h"
#include "recovery/launch/first_on_path.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

// fish gives a backslash a meaning inside single quotes, so it stands outside them.
std::string quote_for_every_shell(std::string_view text) {
  const size_t backslash = text.find('\\');
  if (backslash == std::string_view::npos) return quote_word(text);
  return cat(quote_word(text.substr(0, backslash)), R"(\\)",
             quote_for_every_shell(text.substr(backslash + 1)));
}

// Both read our output in the console's code page, so the line is ASCII: the user's name, which
// need not be, stays in its variable.
Result<std::string> line_for_windows(const std::string& shell, const std::string& folder) {
  const std::string home = files::native(environment("LOCALAPPDATA"));
  const bool at_home = !home.empty() && folder.starts_with(home + "\\");
  const std::string rest = folder.substr(at_home ? home.size() : 0);
  if (matches(rest, shell == "cmd" ? "[^ -~]|[%^!]" : "[^ -~]")) {
    return Error{cat(shell, " would misread the name of ", folder,
                     ". Start a new one with: ukemi run -- ", shell)};
  }
  if (shell == "cmd") return cat("set \"PATH=", at_home ? "%LOCALAPPDATA%" : "", rest, ";%PATH%\"");
  return cat("$env:PATH = ", at_home ? "$env:LOCALAPPDATA + '" : "'", replace_all(rest, "'", "''"),
             ";' + $env:PATH");
}

Result<> check_env_usage(const Arguments& arguments) {
  if (arguments == Arguments{"--folder"}) return {};
  if (!kPlatform.is_windows) {
    if (arguments.empty()) return {};
    return Error{"usage: eval \"$(ukemi env)\", in bash, zsh or fish"};
  }
  if (arguments == Arguments{"cmd"} || arguments == Arguments{"powershell"}) return {};
  return Error{
      cat("usage: ukemi env powershell | Invoke-Expression, or in cmd.exe: ", env_advice("ukemi"))};
}

}  // namespace

Result<int> env_command(const Arguments& arguments) {
  UKEMI_TRY(check_env_usage(arguments));
  const Result<std::string> folder = ninja_shim_folder();
  UKEMI_TRY(folder);
  if (arguments.empty()) {
    print(cat("export PATH=", quote_for_every_shell(*folder), R"(:"$PATH")", "\n"));
    return 0;
  }
  const std::string shown = files::native(*folder);
  const Result<std::string> line =
      arguments[0] == "--folder" ? shown : line_for_windows(arguments[0], shown);
  UKEMI_TRY(line);
  print(*line + "\n");
  return 0;
}

}  // namespace ukemi
