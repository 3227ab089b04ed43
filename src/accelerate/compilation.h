// One compile with the same result as the plain command: from ccache, or by the quickest way.
#pragma once

#include "accelerate/tame_call.h"
#include "accelerate/workbench.h"

namespace ukemi {

// `plain` is the command to run if there is no better way.
void compile_exactly(const Bench& bench, TameCall tame, std::string plain, OutcomeHandler done);

}  // namespace ukemi
