// Huge pages for the compilers, which spend much of their time following pointers through
// gigabytes. They change no output.
#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "accelerate/compiler_identity.h"

namespace ukemi {

// For worker threads. Puts into `folder` a library that asks for huge pages for each large mapping,
// and returns its path. Empty if it would gain nothing or cannot be loaded.
std::string huge_page_library(const CompilerIdentity& compiler, const std::string& folder,
                              const std::atomic<bool>& cancelled);

// A compiler's variables, with that library if there is one.
std::vector<std::pair<std::string, std::string>> huge_page_settings(const std::string& library);

}  // namespace ukemi
