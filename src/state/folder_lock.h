// .ukemi/lock: whoever holds it may write the logs beside that folder. The system releases it when
// its holder dies, so there is never a stale one. Its one line of text names the latest holder.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/os_file.h"

namespace ukemi {

// Our folder inside a build's.
inline constexpr std::string_view kOwnStateFolder = ".ukemi";

class FolderLock {
 public:
  // Given the holder's line: whether to wait for it.
  using Patience = std::function<bool(const std::string& holder)>;

  // `folder` is ours, and is made if need be. Nothing if another has the lock and is not waited
  // for.
  static Result<std::optional<FolderLock>> take(const std::string& folder, std::string_view name,
                                                const Patience& patience);

 private:
  explicit FolderLock(OsFile file) : file_(std::move(file)) {}

  OsFile file_;
};

}  // namespace ukemi
