// `ukemi env`: one line that sh, bash, zsh and fish all read alike, so no shell has to be guessed.
#include "app/shim.h"
#include "app/ukemi_main.h"
#include "base/quote.h"
#include "base/text.h"

namespace ukemi {
namespace {

// fish gives a backslash a meaning inside single quotes, so it stands outside them.
std::string quote_for_every_shell(std::string_view text) {
  const size_t backslash = text.find('\\');
  if (backslash == std::string_view::npos) return quote_word(text);
  return cat(quote_word(text.substr(0, backslash)), R"(\\)",
             quote_for_every_shell(text.substr(backslash + 1)));
}

}  // namespace

Result<int> env_command(const Arguments& arguments) {
  if (!arguments.empty()) return Error{"usage: eval \"$(ukemi env)\", in bash, zsh or fish"};
  const Result<std::string> folder = ninja_shim_folder();
  UKEMI_TRY(folder);
  print(cat("export PATH=", quote_for_every_shell(*folder), R"(:"$PATH")", "\n"));
  return 0;
}

}  // namespace ukemi
