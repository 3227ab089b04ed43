// The subset of make's syntax in which compilers list the headers that they read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace ukemi {

// Each path once, in order of appearance, and not yet normal.
struct Depfile {
  std::vector<std::string_view> targets;
  std::vector<std::string_view> prerequisites;
};

// Undoes escapes in place: the result points into `text`.
Result<Depfile> parse_depfile(std::string& text);

}  // namespace ukemi
