#include "app/ninja_load.h"

#include "syntax/manifest.h"
#include "ui/messages.h"

namespace ukemi {

Result<> load_graph(Workspace& workspace, const NinjaFlags& flags) {
  const Timed timed(workspace.stats, ".ninja parse");
  return load_manifest(workspace.graph, flags.manifest,
                       {.warn = print_warning, .keep_phony_cycles = flags.phony_cycle_is_error});
}

Result<> prepare_build_directory(Workspace& workspace, const NinjaFlags& flags) {
  const Result<> made = flags.build.dry_run ? Result<>() : workspace.make_build_directory();
  if (made) return {};
  print_error(made.error());
  return Error{cat("creating build directory ", workspace.build_directory(), ": ",
                   system_error(made.error().system_code).message)};
}

Result<> load_logs(Workspace& workspace, const NinjaFlags& flags, const Turn& turn) {
  using enum Workspace::Compaction;
  const Workspace::Compaction compaction = !turn.may_rewrite_logs() ? kHandsOff
                                           : flags.build.dry_run    ? kNever
                                                                    : kWhenWasteful;
  UKEMI_TRY(workspace.load_logs(compaction, print_warning));
  if (flags.build.safeguards && flags.tool == nullptr) workspace.load_output_log(compaction);
  return {};
}

}  // namespace ukemi
