#include "app/shim.h"

#include <algorithm>
#include <filesystem>
#include <random>

#include "base/environment.h"
#include "base/files.h"
#include "base/hash.h"
#include "process/own_folder.h"
#include "process/self.h"

namespace ukemi {
namespace {

namespace fs = std::filesystem;

// PATH cannot hold a ':'.
bool suits_path(const std::string& folder) {
  return folder.starts_with('/') && !contains(folder, ":");
}

bool holds_only_us(const std::string& folder) {
  return is_this_program(folder + "/ninja") &&
         std::ranges::all_of(files::list(folder), [](const std::string& path) {
           return !files::is_program(path) || is_this_program(path);
         });
}

// The link appears in one step, so any number of callers may do this at once.
bool link_ninja(const std::string& folder, const std::string& program) {
  const std::string link = folder + "/ninja";
  if (is_this_program(link)) return true;
  const std::string draft = cat(folder, "/.ninja-", std::random_device()());
  std::error_code error;
  fs::create_directories(folder, error);
  fs::create_symlink(program, draft, error);
  if (!error) fs::rename(draft, link, error);
  fs::remove(draft, error);
  return is_this_program(link);
}

}  // namespace

bool is_this_program(const std::string& path) {
  std::error_code ignored;
  return fs::equivalent(path, own_program_path().value_or(""), ignored);
}

Result<std::string> ninja_shim_folder() {
  const Result<std::string> program = own_program_path();
  UKEMI_TRY(program);
  if (const std::string own = files::parent(*program); suits_path(own) && holds_only_us(own)) {
    return own;
  }
  const std::string ending = cat("/bin/", murmur_hash(*program));
  const std::string state = user_folder("XDG_STATE_HOME", ".local/state");
  if (suits_path(state) && link_ninja(cat(state, "/ukemi", ending), *program)) {
    return cat(state, "/ukemi", ending);
  }
  for (const std::string& parent :
       {environment("TMPDIR"), std::string("/tmp"), std::string("/var/tmp")}) {
    const std::optional<std::string> own =
        suits_path(parent) ? own_folder_under(parent) : std::nullopt;
    if (own && link_ninja(*own + ending, *program)) return *own + ending;
  }
  return Error{
      "cannot make a folder with a `ninja` link under the home folder, TMPDIR, /tmp or /var/tmp; "
      "set XDG_STATE_HOME to a folder that you can write to"};
}

}  // namespace ukemi
