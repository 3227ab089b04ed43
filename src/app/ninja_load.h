// Fills a workspace as ninja's flags ask.
#pragma once

#include "app/ninja_flags.h"
#include "build/workspace.h"

namespace ukemi {

Result<> load_workspace(Workspace& workspace, const NinjaFlags& flags, Tool::Needs needs);

}  // namespace ukemi
