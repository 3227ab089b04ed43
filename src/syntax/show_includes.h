// Separates the headers that `cl /showIncludes` lists from the rest of its output.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ukemi {

struct ShownIncludes {
  std::vector<std::string> headers;  // Normal, sorted, and without the system's.
  std::string output;
};

// An empty prefix stands for the English one.
ShownIncludes parse_show_includes(std::string_view output, std::string_view prefix);

}  // namespace ukemi
