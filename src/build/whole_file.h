// Tells a stripped program or library from one that was cut short: both are smaller than they were.
#pragma once

#include <string>

namespace ukemi {

// True for an ELF file or an archive that holds all that its headers promise.
bool is_whole_binary(const std::string& path);

}  // namespace ukemi
