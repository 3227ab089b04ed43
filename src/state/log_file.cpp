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
  held_ += records;
  Result<> written = write_held(header);
  if (written || !is_disk_full(written.error())) held_.clear();
  return written;
}

Result<> LogFile::write_held(std::string_view header) {
  if (!file_) {
    Result<OsFile> file = OsFile::open(path_, OsFile::Mode::kAppend, readers_);
    UKEMI_TRY(file);
    file_ = *std::move(file);
  }
  const Result<uint64_t> size = file_->size();
  UKEMI_TRY(size);
  Result<> written = file_->write(*size == 0 ? std::string(header) + held_ : held_);
  if (written) return {};
  // Half a record would spoil the next, and an empty file reads as a damaged one.
  static_cast<void>(file_->truncate(*size));
  if (*size == 0 && is_disk_full(written.error()) && !is_symbolic_link(path_.c_str())) {
    close();
    static_cast<void>(remove_file(path_));
  }
  return written;
}

Result<> LogFile::replace(std::string_view content) {
  close();
  const std::string draft = path_ + ".recompact";
  Result<OsFile> file = OsFile::open(draft, OsFile::Mode::kOverwrite, readers_);
  UKEMI_TRY(file);
  Result<> done = file->write(content);
  if (done) done = file->close();
  if (done) done = rename_file(draft, path_);
  if (!done) static_cast<void>(remove_file(draft));
  return done;
}

// If it cannot be removed, it cannot be appended to either, and that is reported then.
void LogFile::discard() {
  close();
  held_.clear();
  static_cast<void>(remove_file(path_));
}

}  // namespace ukemi
