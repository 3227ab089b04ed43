// What a mend took for granted about the machine. It is redone when any of that changes.
#pragma once

#include <map>
#include <string>

#include "recovery/mend.h"
#include "toolchain/host.h"

namespace ukemi {

using Premises = std::map<std::string, std::string>;

// The programs and folders that the failed call and the remedy involve, as they are now.
Premises premises_of(const Remedy& remedy, const CompilerCall& failed, Host& host);

// Reads files, and asks for the GPUs if the mend chose architectures. Runs no program.
bool still_holds(const Mend& mend, Host& host);

}  // namespace ukemi
