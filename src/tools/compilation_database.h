// The JSON compilation database that `compdb` and `compdb-targets` print.
#pragma once

#include <span>

#include "build/workspace.h"

namespace ukemi {

// Edges without inputs are left out. With `inline_rspfiles`, a command gets its response file's
// content in place of the reference to it.
Result<> print_compilation_database(Workspace& workspace, std::span<const EdgeId> edges,
                                    bool inline_rspfiles);

}  // namespace ukemi
