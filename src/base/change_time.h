// When a file last changed in any way. Unlike its modification time, no program can set this back.
#pragma once

#include <string>

#include "base/os_file.h"

namespace ukemi {

// kMissing if it cannot be read.
FileTime change_time(const std::string& path);

}  // namespace ukemi
