#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "process/own_folder.h"

namespace ukemi {

std::optional<std::string> own_folder_under(const std::string& parent) {
  std::string path = cat(parent, "/ukemi-user-", geteuid());
  mkdir(path.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return std::nullopt;
  }
  return path;
}

}  // namespace ukemi
