#include "accelerate/store_folder.h"

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"

namespace ukemi {
namespace {

namespace fs = std::filesystem;

// What the smallest entry counts for, so that their number is bounded too.
constexpr uint64_t kLeastBytes = 256U << 10;

uint64_t size_of(const std::string& path) {
  std::error_code error;
  uint64_t bytes = fs::file_size(path, error);
  if (!error) return bytes;
  bytes = 0;
  for (const std::string& part : files::list(path)) bytes += size_of(part);
  return bytes;
}

}  // namespace

std::string StoreFolder::path() const {
  const std::string cache = user_folder("XDG_CACHE_HOME", ".cache");
  return files::is_absolute(cache) ? cat(cache, "/ukemi/", name, "-", format) : "";
}

bool StoreFolder::open() const {
  std::error_code error;
  fs::create_directories(path(), error);
  // Fails on another user's folder too.
  if (!error) fs::permissions(path(), fs::perms::owner_all, error);
  return !error;
}

std::vector<StoredEntry> StoreFolder::entries() const {
  std::vector<StoredEntry> found;
  for (const std::string& entry : files::list(path())) {
    if (files::name(entry).starts_with('.')) continue;
    std::error_code ignored;
    found.push_back(
        {entry, size_of(entry), fs::last_write_time(entry, ignored).time_since_epoch().count()});
  }
  std::ranges::sort(found, {}, &StoredEntry::last_use);
  return found;
}

std::vector<std::string> StoreFolder::surplus(uint64_t room) const {
  std::vector<StoredEntry> all = entries();
  std::ranges::reverse(all);
  std::vector<std::string> paths;
  for (const StoredEntry& entry : all) {
    room += std::max(entry.bytes, kLeastBytes);
    if (room > limit_bytes) paths.push_back(entry.path);
  }
  return paths;
}

void note_use(const std::string& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

}  // namespace ukemi
