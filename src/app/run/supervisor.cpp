#include "app/run/supervisor.h"

#include <cstdio>

#include "app/run/news.h"
#include "app/run/progress_board.h"
#include "app/run/progress_display.h"
#include "app/run/rival_watch.h"
#include "base/environment.h"
#include "base/files.h"
#include "process/self.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTick(100);
// A command that goes on this long after a build is no installer, and its end may be days away.
constexpr int64_t kLongestHoldMs = 20'000;

void tell(const std::string& lines) { write_stream(stderr, lines); }

std::string rival_lines(const std::string& program) {
  // An isolated scikit-build-core may also take the ninja of the user's own environment.
  const bool is_temporary = matches(program, R"(build-env-|/builds-v\d)");
  return own_line(
             cat("warning: Ukemi is not this build's ninja, so nothing will be mended: it runs ",
                 program)) +
         own_line(is_temporary
                      ? "  To fix it: install its build requirements, and add --no-build-isolation"
                      : "  To fix it: run `ukemi link` in the environment that this ninja is from");
}

// For an end that no build has accounted for.
std::string last_hints(const Launch& launch, bool was_called, bool failed) {
  const UserCommand& command = launch.command;
  std::string lines;
  if (command.builds_package && !was_called) {
    lines = own_line("Ukemi was not called: nothing was compiled, or not with the ninja on PATH");
  }
  if (!failed) return lines;
  if (command.builds_package) {
    lines +=
        own_line("no build of Ukemi's failed; `ukemi why LOG` may explain this command's output");
  }
  if (!was_called && (command.builds_package || command.is_python) && launch.torch &&
      environment("TORCH_CUDA_ARCH_LIST").empty() && launch.host.driver().gpus.empty()) {
    lines += own_line(
        "no GPU is visible: torch compiles CUDA here only after "
        "export UKEMI_GPUS=\"8.6;9.0\", with the GPUs that will run it");
  }
  return lines;
}

}  // namespace

CommandEnd supervise(const Launch& launch, const ForegroundCommand& command, Supervision options) {
  std::optional<CommandEnd> end;
  if (!launch.session) {
    while (!end) end = command.wait(kTick);
    return *end;
  }
  const auto start = std::chrono::steady_clock::now();
  ProgressBoard board(launch.session->progress_file());
  ProgressDisplay display;
  RivalWatch rivals(command.id());
  RunNews news;
  std::string rival;
  int64_t busy_ms = 0;
  while (!end) {
    end = command.wait(kTick);
    const int64_t now_ms =
        duration_cast<milliseconds>(std::chrono::steady_clock::now() - start).count();
    board.update(now_ms);
    display.show(options.shows_progress && !end ? board.summary(now_ms) : std::nullopt, now_ms);
    if (board.is_building()) busy_ms = now_ms;
    if (now_ms - busy_ms > kLongestHoldMs) {
      busy_ms = now_ms;
      news.add(launch.session->take_news());
      tell(news.take_mends());
    }
    if (const auto program = options.expects_ukemi ? rivals.look(board, now_ms) : std::nullopt) {
      rival = rival_lines(*program);
      tell((stderr_is_terminal() ? "\n" : "") + rival);  // pip's spinner has begun a line.
    }
  }
  news.add(launch.session->take_news());
  // Its own last lines are these.
  const bool is_ninja = files::program_name(launch.command.words.front()) == "ninja";
  if (is_ninja && (stdout_identity() == stderr_identity() || !stderr_is_terminal())) return *end;
  const bool failed = end->exit_code != 0;
  tell(news.take_mends());
  if (failed) tell(rival);
  if (options.expects_ukemi && rival.empty() && !news.has_failure() && !end->was_signalled) {
    tell(last_hints(launch, board.was_called(), failed));
  }
  tell(news.diagnoses());
  return *end;
}

}  // namespace ukemi
