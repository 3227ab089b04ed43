#include "app/ninja_load.h"

#include "syntax/manifest.h"
#include "ui/messages.h"

namespace ukemi {

Result<> load_workspace(Workspace& workspace, const NinjaFlags& flags, Tool::Needs needs) {
  if (needs == Tool::Needs::kNothing) return {};
  {
    const Timed timed(workspace.stats, ".ninja parse");
    UKEMI_TRY(
        load_manifest(workspace.graph, flags.manifest,
                      {.warn = print_warning, .keep_phony_cycles = flags.phony_cycle_is_error}));
  }
  if (needs == Tool::Needs::kManifest) return {};
  if (flags.build.dry_run) return workspace.load_logs(Workspace::Compaction::kNever, print_warning);
  if (const Result<> made = workspace.make_build_directory(); !made) {
    print_error(made.error());
    return Error{cat("creating build directory ", workspace.build_directory(), ": ",
                     system_error(made.error().system_code).message)};
  }
  return workspace.load_logs(Workspace::Compaction::kWhenWasteful, print_warning);
}

}  // namespace ukemi
