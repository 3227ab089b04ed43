#include "toolchain/temp_folder.h"

#include <cstdlib>

#include "base/environment.h"
#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"
#include "process/system.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr uint64_t kFullBytes = 64ULL << 10;
constexpr uint64_t kRoomyBytes = 1ULL << 30;
constexpr uint64_t kFewInodes = 16;  // nvcc makes about a dozen files for one architecture.
constexpr uint64_t kRoomyInodes = 1024;

std::vector<std::string> temp_candidates() {
  if (kPlatform.is_windows) {
    return {files::generic(environment("LOCALAPPDATA") + "/Temp"), files::real_path("."),
            files::generic(environment("USERPROFILE"))};
  }
  // Never /dev/shm: its pages count against a container's memory.
  return {"/tmp", "/var/tmp", files::real_path("."), user_folder("XDG_CACHE_HOME", ".cache"),
          environment("HOME")};
}

}  // namespace

std::string Folder::complaint() const {
  switch (state) {
    case FolderState::kRoomy:
      return cat("ran out of space or quota (its disk shows ", size_text(free_bytes), " free now)");
    case FolderState::kLow:
    case FolderState::kFull:
      return cat("is full (", size_text(free_bytes), " free)");
    case FolderState::kNoInodes:
      return "is out of inodes";
    case FolderState::kAbsent:
      return "does not exist";
    case FolderState::kReadOnly:
      return "is read-only";
    case FolderState::kBadName:
      return "has a ',' or '$' in its name, which nvcc cannot handle";
  }
  return {};
}

Folder inspect_folder(const std::string& path) {
  const std::optional<DiskRoom> room = disk_room(path);
  if (!room) return {path, FolderState::kAbsent};
  Folder folder{path, FolderState::kRoomy, room->free_bytes, room->device};
  if (!room->writable) {
    folder.state = FolderState::kReadOnly;
  } else if (room->free_inodes < kFewInodes) {
    folder.state = FolderState::kNoInodes;
  } else if (room->free_bytes < kFullBytes) {
    folder.state = FolderState::kFull;
  } else if (matches(path, "[,$]")) {
    folder.state = FolderState::kBadName;
  } else if (room->free_bytes < kRoomyBytes || room->free_inodes < kRoomyInodes) {
    folder.state = FolderState::kLow;
  }
  return folder;
}

const char* temp_variable() { return kPlatform.is_windows ? "TEMP" : "TMPDIR"; }

std::string temp_folder() {
  if (kPlatform.is_windows) {
    for (const char* name : {"TEMP", "TMP", "USERPROFILE"}) {
      if (!environment(name).empty()) return environment(name);
    }
    return environment("SystemRoot") + "\\Temp";
  }
  const char* const value = std::getenv("TMPDIR");
  return value == nullptr ? "/tmp" : value;
}

std::optional<std::string> other_temp_folder(const Folder& failing) {
  const bool lacks_room = failing.state != FolderState::kAbsent &&
                          failing.state != FolderState::kReadOnly &&
                          failing.state != FolderState::kBadName;
  std::optional<Folder> best;
  for (const std::string& path : temp_candidates()) {
    const Folder folder = inspect_folder(path);
    if (folder.is_unusable() || (lacks_room && folder.device == failing.device)) continue;
    if (folder.state == FolderState::kRoomy) return path;
    if (!best || folder.free_bytes > best->free_bytes) best = folder;
  }
  return best ? std::optional(best->path) : std::nullopt;
}

}  // namespace ukemi
