#include "state/folder_lock.h"

#include <chrono>
#include <thread>

#include "base/files.h"
#include "base/text.h"

namespace ukemi {
namespace {

Result<OsFile> open_lock(const std::string& folder, const std::string& path) {
  Result<OsFile> file = OsFile::open(path, OsFile::Mode::kAppend, OsFile::Readers::kOwner);
  if (file || !is_not_found(file.error())) return file;
  UKEMI_TRY(make_directory(folder));
  // Keeps the folder out of `git status` where a project builds beside its sources.
  static_cast<void>(files::write_atomically(folder + "/.gitignore", "*\n"));
  return OsFile::open(path, OsFile::Mode::kAppend, OsFile::Readers::kOwner);
}

// A holder writes its name just after it has taken the lock.
std::string read_holder(const std::string& path) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const std::string text = files::read(path).value_or("");
  return text.substr(0, text.find('\n'));
}

}  // namespace

Result<std::optional<FolderLock>> FolderLock::take(const std::string& folder, std::string_view name,
                                                   const Patience& patience) {
  const std::string path = folder + "/lock";
  constexpr int kMostRounds = 100;
  for (int round = 1;; ++round) {
    Result<OsFile> file = open_lock(folder, path);
    UKEMI_TRY(file);
    const Result<bool> at_once = file->lock(false);
    UKEMI_TRY(at_once);
    if (!*at_once) {
      if (!patience(read_holder(path))) return std::optional<FolderLock>();
      UKEMI_TRY(file->lock(true));
    }
    if (!file->is_at(path) && round < kMostRounds) continue;  // Somebody has wiped the folder.
    // On a full disk the holder stays nameless.
    if (file->truncate(0)) static_cast<void>(file->write(cat(name, '\n')));
    return std::optional(FolderLock(*std::move(file)));
  }
}

}  // namespace ukemi
