// The doctor's checks of the machine: ninja, TMPDIR and memory.
#include "base/environment.h"
#include "base/files.h"
#include "base/ninja_link.h"
#include "base/quote.h"
#include "base/sizes.h"
#include "process/memory.h"
#include "process/processors.h"
#include "process/self.h"
#include "recovery/doctor/doctor.h"
#include "recovery/launch/first_on_path.h"
#include "recovery/temp_move.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

constexpr uint64_t kBytesPerJob = 3ULL << 30;  // One .cu file with torch's headers.

Check check_ninja() {
  const std::string own = files::real_path(own_program_path().value_or("ukemi"));
  const std::string fix = files::name(own) == "ninja"
                              ? cat("export PATH=", quote_word(files::parent(own)), ":$PATH")
                              : env_advice(own);
  const std::optional<std::string> found = files::find_program("ninja");
  if (!found) return Check::problem("ninja", "there is no ninja on PATH", fix);
  if (leads_to_program(*found, own))
    return Check::ok("ninja", cat("torch would run Ukemi, as ", *found));
  return Check::warning("ninja", cat("torch would run ", *found, ", which is not this Ukemi"), fix);
}

Check check_temp() {
  const Folder folder = inspect_folder(temp_folder());
  const std::string room = cat(folder.path, " has ", size_text(folder.free_bytes), " free");
  if (folder.state == FolderState::kRoomy) return Check::ok("tmpdir", room);
  const std::string fix =
      set_temp_command(other_temp_folder(folder).value_or("A-FOLDER-WITH-ROOM"));
  if (!folder.is_unusable())
    return Check::warning("tmpdir", room + ", which a build can fill", fix);
  return Check::problem("tmpdir", cat("\"", folder.path, "\" ", folder.complaint()), fix);
}

Check check_memory() {
  std::optional<uint64_t> bytes = parse_size(trim(environment("UKEMI_MEMORY")));
  if (!bytes) bytes = usable_memory();
  if (!bytes) {
    return Check::warning("memory", "the free memory is not known, so no job is held back",
                          "say what a build may use, as in: export UKEMI_MEMORY=12G");
  }
  const std::string budget = cat("a build may use ", size_text(*bytes));
  if (*bytes < kBytesPerJob) {
    return Check::warning(
        "memory", budget + ", and one .cu file with torch's headers needs 3 GB",
        kPlatform.is_windows
            ? "stop other programs, or enlarge the paging file"
            : "ask for more memory (Slurm's --mem, Docker's --memory, UKEMI_MEMORY)");
  }
  return Check::ok(
      "memory", cat(budget, " and ", usable_processors(), " cores: room for ",
                    *bytes / kBytesPerJob, " jobs of 3 GB, and Ukemi starts only those that fit"));
}

}  // namespace

Checks check_machine() { return {check_ninja(), check_temp(), check_memory()}; }

}  // namespace ukemi
