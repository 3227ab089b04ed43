// What the scheduler should expect of a command that it has not measured yet.
#pragma once

#include <string_view>

#include "build/job_policy.h"

namespace ukemi {

CommandTraits command_traits(std::string_view command, bool extension);

}  // namespace ukemi
