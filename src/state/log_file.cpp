#include "state/log_file.h"

namespace ukemi {

Result<std::optional<MappedBytes>> LogFile::map() const {
  const Result<OsFile> file = OsFile::open(path_, OsFile::Mode::kRead);
  if (!file && is_not_found(file.error())) return std::optional<MappedBytes>();
  UKEMI_TRY(file);
  Result<MappedBytes> mapped = file->map();
  UKEMI_TRY(mapped);
  return std::optional(*std::move(mapped));
}

Result<> LogFile::append(std::string_view header, std::string_view records) {
  if (!file_) {
    Result<OsFile> file = OsFile::open(path_, OsFile::Mode::kAppend);
    UKEMI_TRY(file);
    const Result<uint64_t> size = file->size();
    UKEMI_TRY(size);
    if (*size == 0) UKEMI_TRY(file->write(header));
    file_ = *std::move(file);
  }
  return file_->write(records);
}

Result<> LogFile::replace(std::string_view content) {
  close();
  const std::string draft = path_ + ".recompact";
  Result<OsFile> file = OsFile::open(draft, OsFile::Mode::kOverwrite);
  UKEMI_TRY(file);
  UKEMI_TRY(file->write(content));
  UKEMI_TRY(file->close());
  return rename_file(draft, path_);
}

// If it cannot be removed, it cannot be appended to either, and that is reported then.
void LogFile::discard() const { static_cast<void>(remove_file(path_)); }

}  // namespace ukemi
