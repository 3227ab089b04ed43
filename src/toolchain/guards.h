// Finds code that another architecture switches off, by comparing two runs of the preprocessor.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/target_plan.h"

namespace ukemi {

struct SourceLine {
  std::string file;
  int number = 0;
  std::string text;  // Without white space.
};

// The lines of preprocessed text that come from files which `wanted` accepts.
std::vector<SourceLine> source_lines(std::string_view preprocessed,
                                     const std::function<bool(const std::string&)>& wanted);

// The first place ("file:line") where the lowered build lacks code and has nothing that works in
// its place. A fallback that only returns, traps or prints is no alternative.
std::optional<std::string> first_lost_code(const std::vector<SourceLine>& asked,
                                           const std::vector<SourceLine>& lowered, Shift shift);

}  // namespace ukemi
