// A place of the user's own in a folder that everyone shares.
#pragma once

#include <optional>
#include <string>

namespace ukemi {

// The same folder at every call, made if need be. Nothing if somebody else owns it or could write
// to it.
std::optional<std::string> own_folder_under(const std::string& parent);

}  // namespace ukemi
