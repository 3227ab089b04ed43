// Stays beside the command of `ukemi run`: shows its builds' progress, and at the end their news.
#pragma once

#include "process/foreground.h"
#include "recovery/launch/repairs.h"

namespace ukemi {

struct Supervision {
  bool shows_progress = true;
  bool expects_ukemi = true;  // False where the user already knows that we will not hear of builds.
};

CommandEnd supervise(const Launch& launch, const ForegroundCommand& command, Supervision options);

}  // namespace ukemi
