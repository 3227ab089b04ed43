// Quoting for the shell that runs commands.
#pragma once

#include <string>
#include <string_view>

namespace ukemi {

// Appends a path as $in and $out spell it. The bytes feed the command hash, so they match ninja's.
void append_quoted_path(std::string& command, std::string_view path);

// One shell word that means exactly this text, with no more quotes than it needs.
std::string quote_word(std::string_view text);

}  // namespace ukemi
