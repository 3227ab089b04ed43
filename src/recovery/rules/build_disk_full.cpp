// The disk that holds the build's outputs is full.
#include "base/files.h"
#include "base/text.h"
#include "process/system.h"
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi::rules {
namespace {

// The assembler names its temporary input even when it is the object that cannot be written.
constexpr std::string_view kOutputFailed =
    R"(can't (write \d+ bytes|close|create)|final link failed|closing dependency file|)"
    R"(opening dependency file|cannot open output file|IO failure on output stream|Bus error|)"
    R"((?i:writing to (build|deps) log)|)"
    R"(\.(o|obj|so|a|d)'?: .*(No space left|quota exceeded)|LNK1(106|180))";

std::optional<Finding> examine_build_disk_full(const Failure& failure) {
  const bool says_so = matches(failure.output, kNoSpace);
  const bool output_failed = matches(failure.output, kOutputFailed);
  if (failure.site == nullptr) {
    if (!output_failed || (!says_so && !contains(failure.output, "ld terminated")))
      return std::nullopt;
    return Finding{"the disk that holds the build is full",
                   "free some space there, or build elsewhere (export TORCH_EXTENSIONS_DIR)"};
  }
  const Folder folder = inspect_folder(files::real_path(files::parent(failure.site->output)));
  const Folder temp = inspect_folder(failure.site->temp_folder);
  const bool full = folder.state == FolderState::kFull || folder.state == FolderState::kNoInodes;
  const bool shared = folder.device == temp.device;
  // Where the two share a disk, moving the temporary files may be enough.
  if (shared && failure.is_live() && !full && other_temp_folder(temp)) return std::nullopt;
  const bool temp_is_fine = shared || temp.state == FolderState::kRoomy;
  if (!(says_so && output_failed) && !(full && (output_failed || (says_so && temp_is_fine)))) {
    return std::nullopt;
  }
  return Finding{
      cat("the build's folder ", folder.path, ", on the disk mounted at ", mount_point(folder.path),
          ", ", folder.complaint()),
      cat("free some space there, or build on another disk",
          failure.site->extension ? " (export TORCH_EXTENSIONS_DIR=a folder on it)" : "")};
}

}  // namespace

extern const MendRule kBuildDiskFull = {
    "build-disk-full",
    R"(No space left|quota exceeded|Bus error|Fatal error: |ld: .*: |enough space|LNK1(106|180))",
    examine_build_disk_full};

}  // namespace ukemi::rules
