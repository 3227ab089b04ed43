// The fuzz targets. Each feeds one input to a parser, and returns whether what must hold for every
// input held. libFuzzer calls them through main.cpp, and the unit tests replay corpus/ through
// them.
#pragma once

#include <string_view>

namespace ukemi::fuzz {

bool manifest(std::string_view input);
bool depfile(std::string_view input);
bool dyndep(std::string_view input);
bool build_log(std::string_view input);
bool deps_log(std::string_view input);
bool shell_line(std::string_view input);

}  // namespace ukemi::fuzz
