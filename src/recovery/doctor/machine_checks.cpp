// The doctor's checks of the machine: ninja, TMPDIR and memory.
#include <algorithm>

#include "base/environment.h"
#include "base/files.h"
#include "base/ninja_link.h"
#include "base/quote.h"
#include "process/memory.h"
#include "process/processors.h"
#include "process/self.h"
#include "recovery/doctor/doctor.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

constexpr uint64_t kGigabyte = 1'000'000'000;
constexpr uint64_t kBytesPerJob = 3 * kGigabyte;  // One .cu file with torch's headers.

Check check_ninja() {
  const std::string own = files::real_path(own_program_path().value_or("ukemi"));
  const std::string fix = files::name(own) == "ninja"
                              ? cat("export PATH=", quote_word(files::parent(own)), ":$PATH")
                              : cat("eval \"$(", quote_word(own), " env)\"");
  const std::optional<std::string> found = files::find_program("ninja");
  if (!found) return Check::problem("ninja", "there is no ninja on PATH", fix);
  if (program_behind(*found) == own)
    return Check::ok("ninja", cat("torch would run Ukemi, as ", *found));
  return Check::warning("ninja", cat("torch would run ", *found, ", which is not this Ukemi"), fix);
}

Check check_temp() {
  const Folder folder = inspect_folder(temp_folder());
  const std::string room = cat(folder.path, " has ", folder.free_bytes / 1'000'000, " MB free");
  if (folder.state == FolderState::kRoomy) return Check::ok("tmpdir", room);
  const std::string fix =
      "export TMPDIR=" + quote_word(other_temp_folder(folder).value_or("A-FOLDER-WITH-ROOM"));
  if (!folder.is_unusable())
    return Check::warning("tmpdir", room + ", which a build can fill", fix);
  return Check::problem("tmpdir", cat("\"", folder.path, "\" ", folder.complaint()), fix);
}

Check check_memory() {
  const std::optional<uint64_t> bytes = usable_memory();
  if (!bytes)
    return Check::warning("memory", "the free memory is not known", "allow 3 GB for each job");
  const int cores = usable_processors();
  const int fitting = static_cast<int>(std::max<uint64_t>(*bytes / kBytesPerJob, 1));
  const int sensible = std::min(fitting, cores);
  const int asked = parse_integer<int>(environment("MAX_JOBS")).value_or(cores + 2);
  const std::string detail =
      cat(*bytes / kGigabyte, " GB and ", cores, " cores suit MAX_JOBS=", sensible);
  if (asked > 0 && asked <= fitting) return Check::ok("memory", detail);
  return Check::warning("memory", detail + ", and a build would start more jobs than fit",
                        cat("export MAX_JOBS=", sensible));
}

}  // namespace

Checks check_machine() { return {check_ninja(), check_temp(), check_memory()}; }

}  // namespace ukemi
