// The one spelling under which a path is known to the build graph.
#pragma once

#include <string>
#include <string_view>

namespace ukemi {

// Resolves ".", ".." and doubled slashes by text alone, without asking the disk. Returns a view of
// `path` if that is normal already, and else of `scratch`.
std::string_view normal_path(std::string_view path, std::string& scratch);

// What precedes the last component, without trailing slashes. Empty if nothing does.
std::string_view parent_path(std::string_view path);

}  // namespace ukemi
