// What `ukemi run` puts right before its command starts. Each repair changes this process's
// environment and says so; a setting that works is left alone.
#pragma once

#include <optional>
#include <string>

#include "base/platform.h"
#include "recovery/launch/session.h"
#include "recovery/launch/user_command.h"
#include "recovery/rule.h"

namespace ukemi {

struct Launch {
  UserCommand command;
  Host& host;
  std::optional<Torch> torch;  // Built with CUDA.
  std::optional<RunSession> session;

  // The build as a rule would see it, with the CUDA_HOME now in force.
  Site site() const;
};

// One line of our own, on standard error.
void say(const std::string& text);

// Puts an entry first in a variable that lists them.
void put_first(const char* variable, const std::string& entry,
               std::string_view separator = kPlatform.list_separator);

// Returns the folder that it has made, if any.
std::string move_temp_folder();

void drop_missing_compilers(const Launch& launch);
// Returns the toolkit that the build will then use.
std::optional<Toolkit> repair_cuda_home(const Launch& launch);
void repair_arch_list(const Launch& launch);
// For the link that setuptools runs after ninja.
void make_libraries_findable(const Launch& launch, const Toolkit& toolkit);
void let_link_follow_mends(const Launch& launch, const Toolkit& toolkit);
// On Windows, in place of those two.
void repair_msvc(const Launch& launch, const std::optional<Toolkit>& toolkit);

// For the build back ends that do not take the `ninja` on PATH. False if it has had to say that
// another will run.
bool stay_the_ninja(const Launch& launch, const std::string& ninja);

}  // namespace ukemi
