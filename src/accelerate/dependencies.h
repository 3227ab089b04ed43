// The files that a compile read, from and to the forms in which compilers give them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ukemi {

using Paths = std::vector<std::string>;

// The files that a preprocessor's output says were included, in order.
Paths included_files(std::string_view preprocessed);

// One rule as nvcc writes it, naming each file once. Nothing if a name has a character that
// compilers escape in different ways.
std::optional<std::string> depfile_text(const std::string& target, const Paths& inputs);

// The inputs of a depfile of one rule. Nothing for the same names, or if it cannot be read.
std::optional<Paths> read_depfile(const std::string& path);

}  // namespace ukemi
