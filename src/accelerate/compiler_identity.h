// What a C++ compiler is, as far as the code that it makes depends on it.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/result.h"

namespace ukemi {

struct CompilerIdentity {
  // Shell text that starts it.
  std::string program;
  // The program and the options that shape its code, without macros and folders. Shell text.
  std::string command;
  // The same for the same compiler and options on another machine.
  std::string identity;
  // What GCC signs its output with. Empty for another compiler.
  std::string signature;
};

// Asks the compiler. `words` are a call without its files. `setting` is shell text that precedes
// it.
Result<CompilerIdentity> identify_compiler(const std::vector<std::string>& words,
                                           const std::string& setting,
                                           const std::atomic<bool>& cancelled);

// The variables that decide the language and the characters of diagnostics.
std::string locale_settings();

}  // namespace ukemi
