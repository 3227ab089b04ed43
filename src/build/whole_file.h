// Tells a stripped program or library from one that was cut short: both are smaller than they were.
#pragma once

#include <string>

namespace ukemi {

enum class BinaryState { kWhole, kCut, kOther };

// Whether an ELF file or an archive holds all that its headers promise.
BinaryState judge_binary(const std::string& path);

}  // namespace ukemi
