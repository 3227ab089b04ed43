// `ukemi unlock`: removes torch's `lock` where its owner is provably dead.
#include "app/ukemi_main.h"
#include "base/files.h"
#include "base/text.h"
#include "recovery/report.h"
#include "recovery/torch_lock.h"

namespace ukemi {

Result<int> unlock_command(Arguments arguments) {
  const bool quiet = take_flag(arguments, "--quiet");
  if (arguments.size() > 1 || (!arguments.empty() && arguments[0].starts_with('-'))) {
    return Error{"usage: ukemi unlock [DIR] [--quiet]"};
  }
  if (!arguments.empty() && !files::is_folder(arguments[0])) {
    return Error{cat("there is no folder \"", arguments[0], "\"")};
  }
  bool found = false;
  bool kept = false;
  for (const std::string& folder :
       arguments.empty() ? locked_extension_folders() : locked_folders_in(arguments[0])) {
    const Unlocking result = unlock_folder(folder);
    if (!quiet || result.is_news()) print(result.lines);
    found = found || result.state != LockState::kAbsent;
    kept = kept || result.state == LockState::kHeld || result.state == LockState::kUncertain;
  }
  if (!found && !quiet) print(own_line("there is no lock to remove"));
  return kept ? 1 : 0;
}

}  // namespace ukemi
