// A bounded folder under the user's cache. Its entries, files or folders, may go at any time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ukemi {

struct StoredEntry {
  std::string path;
  uint64_t bytes = 0;
  int64_t last_use = 0;
};

struct StoreFolder {
  const char* name;
  int format;
  uint64_t limit_bytes;

  // Empty if the user has no cache folder.
  std::string path() const;
  // Makes the folder, for the user alone. False if it cannot be used.
  bool open() const;
  // The least recently used first.
  std::vector<StoredEntry> entries() const;
  // The entries that must go to leave this much room under the limit.
  std::vector<std::string> surplus(uint64_t room) const;
};

constexpr StoreFolder kHeaderStore{"headers", 1, uint64_t{6} << 30};
constexpr StoreFolder kStepStore{"steps", 1, uint64_t{2} << 30};

void note_use(const std::string& entry);

}  // namespace ukemi
