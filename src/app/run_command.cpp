// `ukemi run`: reaches what a ninja cannot, namely torch's checks before it, setuptools' link after
// it, and a user from whom pip hides its output.
#include <cerrno>
#include <cstdio>

#include "app/run/supervisor.h"
#include "app/settings.h"
#include "app/shim.h"
#include "app/ukemi_main.h"
#include "base/files.h"
#include "base/os_file.h"
#include "base/text.h"
#include "process/self.h"
#include "recovery/torch_lock.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

// As a shell would take them, and in time for the repairs.
void take_assignments(Arguments& words) {
  while (!words.empty() && matches(words.front(), R"(\A[A-Za-z_]\w*=)")) {
    const size_t equals = words.front().find('=');
    set_variable(words.front().substr(0, equals), words.front().substr(equals + 1));
    words.erase(words.begin());
  }
}

void repair(const Launch& launch, bool has_any_torch) {
  write_stream(stderr, sweep_torch_locks());
  drop_missing_compilers(launch);
  repair_arch_list(launch);
  const std::optional<Toolkit> toolkit = repair_cuda_home(launch);
  if (kPlatform.is_windows) {
    if (has_any_torch) repair_msvc(launch, launch.torch ? toolkit : std::nullopt);
  } else if (toolkit) {
    make_libraries_findable(launch, *toolkit);
    let_link_follow_mends(launch, *toolkit);
  }
}

CommandEnd launch_and_wait(Arguments words, const Settings& settings, const std::string& shim,
                           bool shows_progress) {
  Host host(settings.host);
  Launch launch{.command = read_user_command(std::move(words)),
                .host = host,
                .session = RunSession::open(temp_folder())};
  if (!launch.session) {
    say(cat("warning: ", temp_variable(), " cannot be written to, so there will be no progress"));
  }
  const std::optional<Torch> torch = torch_for(launch.command, host);
  if (torch && torch->cuda) launch.torch = torch;
  repair(launch, torch.has_value());
  put_first("PATH", files::native(shim));
  const bool stays = stay_the_ninja(launch, ninja_in(shim));
  CommandEnd end;
  if (const Result<ForegroundCommand> command = ForegroundCommand::start(launch.command.words)) {
    end = supervise(launch, *command,
                    {.shows_progress = shows_progress && !launch.command.relays_output,
                     .expects_ukemi = stays && settings.mode != MendMode::kOff});
  } else {
    say(cat("error: cannot run ", launch.command.words.front(), ": ", command.error().message));
    end.exit_code = command.error().system_code == ENOENT ? 127 : 126;
  }
  if (launch.session) launch.session->remove();
  return end;
}

}  // namespace

Result<int> run_command(Arguments arguments) {
  const bool quiet = !arguments.empty() && arguments[0] == "--no-progress";
  if (quiet) arguments.erase(arguments.begin());
  if (!arguments.empty() && arguments[0] == "--") arguments.erase(arguments.begin());
  take_assignments(arguments);
  if (arguments.empty() || arguments[0].starts_with('-')) {
    return Error{"usage: ukemi run [--no-progress] -- COMMAND..."};
  }
  reserve_standard_streams();
  const Result<Settings> settings = read_settings();
  UKEMI_TRY(settings);
  const Result<std::string> shim = ninja_shim_folder();
  UKEMI_TRY(shim);
  const std::string own_temp = move_temp_folder();
  const CommandEnd end = launch_and_wait(std::move(arguments), *settings, *shim, !quiet);
  // Only if it is empty: what the command has left there is the user's.
  if (!own_temp.empty()) static_cast<void>(remove_file(own_temp));
  if (end.signal != 0) die_by_signal(end.signal);
  return end.exit_code;
}

}  // namespace ukemi
