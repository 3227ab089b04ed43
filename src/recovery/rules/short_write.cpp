// One of nvcc's steps did not notice that a write failed. Either validate() has found the result
// cut short, or a later step trips over the temporary file. The disk may well have room again.
#include "base/files.h"
#include "base/text.h"
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "recovery/temp_move.h"
#include "recovery/validation.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

// A compiler cache has stored the faulty result.
Remedy once_more() {
  return {MendClass::kResources, Reach::kEdge, {RunAgain{}, RefreshCache{}}, "ran it once more"};
}

Finding blame_temp(const Failure& failure, const std::string& symptom) {
  if (!failure.is_live()) {
    if (failure.is_on_windows()) {
      return {symptom + ": TEMP may have been full for a moment", temp_advice(failure.dialect)};
    }
    return {symptom + ": TMPDIR may have been full for a moment",
            "build again, with TMPDIR on a disk that has some gigabytes free"};
  }
  Finding finding = blame_temp_folder(inspect_folder(failure.site->temp_folder));
  finding.problem = cat(symptom, ": ", temp_variable(), " (\"", failure.site->temp_folder,
                        "\") may have been full for a moment");
  Remedy remedy = once_more();
  if (!finding.remedies.empty()) {
    remedy.edits.push_back(finding.remedies.front().edits.front());
    remedy.change += ", and " + finding.remedies.front().change;
  }
  finding.remedies = {remedy};
  return finding;
}

std::optional<Finding> examine_short_write(const Failure& failure) {
  const std::string flaw(trim(failure.output));
  if (flaw.ends_with(kCutCubin) || flaw.ends_with(kDoubtfulCubin) || flaw.ends_with(kMissingCubin))
    return blame_temp(failure, flaw);
  if (flaw.ends_with(kCutDepfile) && failure.is_live()) {
    return Finding{cat(flaw, ": the disk of ", files::real_path("."), " was full for a moment"),
                   "free some space on that disk, or build on another",
                   {once_more()}};
  }
  // An error that comes back after a second run is the code's.
  if (failure.site != nullptr && (!failure.is_nvcc() || failure.site->repeats > 0)) {
    return std::nullopt;
  }
  const std::vector<CompileError> errors = errors_in(failure.output);
  if (errors.empty() || !errors.front().is_in_temporary_file()) return std::nullopt;
  return blame_temp(failure, "the error is in a file that nvcc generated");
}

}  // namespace

extern const MendRule kShortWrite = {"short-write", "tmpxft_|nvcc exited 0", examine_short_write};

}  // namespace ukemi::rules
