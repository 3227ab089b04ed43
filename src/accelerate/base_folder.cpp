#include "accelerate/base_folder.h"

#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

constexpr std::string_view kMask = "\x01";

}  // namespace

BaseFolder::BaseFolder(const TameCall& tame) {
  std::string folder = files::real_path(".");
  std::string way_up;
  for (; folder.size() > 1 && !files::is_within(tame.source, folder); way_up += "../") {
    folder = files::parent(folder);
  }
  const auto holds = [&](const std::string& path) { return files::is_within(path, folder); };
  const auto holds_torch = [&](const std::string& include) {
    return include.ends_with("/torch/include") && holds(include);
  };
  // A copy of the project would still read these here.
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    if (std::ranges::any_of(folder_list(name), holds)) return;
  }
  if (is_plain_path(folder) && files::parent(folder) != "/" && !holds(environment("HOME")) &&
      !holds(temp_folder()) && std::ranges::none_of(tame.call.include_folders(), holds_torch)) {
    path_ = folder;
    way_up_ = way_up;
  }
}

void BaseFolder::hide_from(CompilerCall& call) const {
  if (path_.empty()) return;
  const std::string option = cat("-fmacro-prefix-map=", path_, "/=", way_up_);
  call.append({call.tool() == ToolKind::kNvcc ? "-Xcompiler=" + option : option});
}

std::string BaseFolder::relative(const std::string& path) const {
  if (!files::is_within(path, path_)) return path;
  return cat(way_up_, ".", path.substr(path_.size()));
}

std::string BaseFolder::mask(std::string_view text) const {
  if (path_.empty()) return std::string(text);
  std::string masked = text == path_ ? std::string(kMask) : std::string(text);
  // Not where it is the start of another folder's name.
  for (const char* next : {"/", "\"", " "}) {
    masked = replace_all(masked, path_ + next, cat(kMask, next));
  }
  return masked;
}

std::string BaseFolder::unmask(std::string_view text) const {
  return path_.empty() ? std::string(text) : replace_all(text, kMask, path_);
}

}  // namespace ukemi
