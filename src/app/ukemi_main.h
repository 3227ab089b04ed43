// The `ukemi` command line.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace ukemi {

using Arguments = std::vector<std::string>;

int ukemi_main(const Arguments& arguments);

// The subcommands. They get the arguments after their name, and return the exit code.
Result<int> why_command(Arguments arguments);
Result<int> doctor_command(Arguments arguments);
Result<int> run_command(Arguments arguments);
Result<int> unlock_command(Arguments arguments);
Result<int> report_command(Arguments arguments);
Result<int> cache_command(Arguments arguments);
Result<int> link_command(const Arguments& arguments);
Result<int> unlink_command(const Arguments& arguments);
Result<int> env_command(const Arguments& arguments);
Result<int> completion_command(const Arguments& arguments);
Result<int> man_command(const Arguments& arguments);

// Removes the flag from the arguments. False if it was not there.
bool take_flag(Arguments& arguments, std::string_view flag);

void print(std::string_view text);

}  // namespace ukemi
