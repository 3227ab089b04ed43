// A file that grows at its end and is now and then rewritten whole: what both logs are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/os_file.h"
#include "base/result.h"

namespace ukemi {

class LogFile {
 public:
  explicit LogFile(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }

  // Nothing if there is no such file.
  Result<std::optional<MappedBytes>> map() const;

  // One write, so that a kill tears at most the last record. A new file starts with `header`.
  Result<> append(std::string_view header, std::string_view records);

  // The next append opens the file by name again.
  void close() { file_.reset(); }

  // Atomic: a reader sees the old content or the new.
  Result<> replace(std::string_view content);

  // Gives up a file that cannot be read.
  void discard() const;

 private:
  std::string path_;
  std::optional<OsFile> file_;
};

}  // namespace ukemi
