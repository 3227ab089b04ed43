// Files as the operating system offers them, for the paths where speed and exact errors count.
// An Error from here holds the system's text and code, and leaves naming the file to the caller.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace ukemi {

// Nanoseconds on the file system's clock. A file that exists has a time above kMissing.
using FileTime = int64_t;
constexpr FileTime kMissing = 0;

Error system_error(int code);
bool is_not_found(const Error& error);

// kMissing where there is no such file.
Result<FileTime> modification_time(const char* path);

// Succeeds if the directory is there already.
Result<> make_directory(const std::string& path);
// Also removes an empty directory. False if there was nothing to remove.
Result<bool> remove_file(const std::string& path);
Result<> rename_file(const std::string& from, const std::string& to);
Result<> truncate_file(const std::string& path, uint64_t size);

// A file's content, read-only. Pages are read on demand, so the file must not shrink meanwhile.
class MappedBytes {
 public:
  MappedBytes() = default;
  MappedBytes(MappedBytes&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedBytes& operator=(MappedBytes&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedBytes();

  std::string_view bytes() const { return bytes_; }
  // Puts a copy at the same address, after which the file may shrink.
  void detach();

 private:
  friend class OsFile;
  std::string_view bytes_;
};

// An open file, which no child process inherits.
class OsFile {
 public:
  enum class Mode { kRead, kOverwrite, kAppend };
  static Result<OsFile> open(const std::string& path, Mode mode);

  OsFile(OsFile&& other) noexcept : handle_(std::exchange(other.handle_, kClosed)) {}
  OsFile& operator=(OsFile&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~OsFile();

  // Returns 0 at the end of the file.
  Result<size_t> read_some(std::span<char> buffer);
  Result<std::string> read_rest();
  Result<> write(std::string_view bytes);
  Result<uint64_t> size() const;
  Result<MappedBytes> map() const;
  // Sets the file's time to now, and returns it.
  Result<FileTime> touch();
  // For a caller that must learn of a delayed write error.
  Result<> close();

 private:
  static constexpr intptr_t kClosed = -1;
  explicit OsFile(intptr_t handle) : handle_(handle) {}

  intptr_t handle_;
};

}  // namespace ukemi
