// The `ninja` that `ukemi link` puts into an environment's bin folder.
//
// It is a script and not a link: a symbolic link would dangle once Ukemi is uninstalled, a copy
// would miss upgrades, and an installer that writes through either kind of link ruins the program.
#pragma once

#include <string>
#include <string_view>

namespace ukemi {

// Beside the script: a folder whose `ninja` is a symbolic link to the program, and the ninja that
// was there before. The latter stays in bin, in case it is a relative link.
inline constexpr const char* kLinkFolder = ".ukemi-link";
inline constexpr const char* kDisplacedNinja = ".ninja-before-ukemi";

std::string_view link_script();
bool is_link_script(const std::string& path);

// The real path of the program that runs when this file is run.
std::string program_behind(const std::string& path);

}  // namespace ukemi
