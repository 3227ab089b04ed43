#include <sys/stat.h>

#include "base/change_time.h"

namespace ukemi {

FileTime change_time(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return kMissing;
  return FileTime{status.st_ctim.tv_sec} * 1'000'000'000 + status.st_ctim.tv_nsec;
}

}  // namespace ukemi
