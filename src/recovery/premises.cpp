#include "recovery/premises.h"

#include <algorithm>

#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "process/process_limits.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

constexpr std::string_view kProgram = "program ";
constexpr std::string_view kFile = "file ";
constexpr std::string_view kFolder = "folder ";
constexpr std::string_view kLimit = "limit ";
constexpr std::string_view kTemp = "TMPDIR";

std::string observe(const std::string& key) {
  if (key == kTemp) {
    return cat(temp_folder(),
               inspect_folder(temp_folder()).state == FolderState::kRoomy ? "+" : "");
  }
  const std::string subject = key.substr(key.find(' ') + 1);
  if (key.starts_with(kLimit)) {
    const ProcessLimit limit = process_limit(subject[0]);
    return cat(limit.soft, " ", limit.hard);
  }
  if (key.starts_with(kFolder)) return files::is_folder(subject) ? "there" : "";
  const std::string path =
      key.starts_with(kProgram) ? files::find_program(subject).value_or("") : subject;
  return path.empty() ? "" : cat(files::real_path(path), " ", files::stamp(path));
}

void add_keys(const Edit& edit, std::vector<std::string>& keys) {
  if (const auto* toolkit = std::get_if<UseToolkit>(&edit)) {
    append(keys, {cat(kProgram, toolkit->nvcc), cat(kFolder, toolkit->include)});
  } else if (const auto* temp = std::get_if<MoveTemp>(&edit)) {
    append(keys, {std::string(kTemp), cat(kFolder, temp->parent)});
  } else if (const auto* host_compiler = std::get_if<SetHostCompiler>(&edit)) {
    keys.push_back(cat(kProgram, host_compiler->path));
  } else if (const auto* compiler = std::get_if<ReplaceCompiler>(&edit)) {
    keys.push_back(cat(kProgram, compiler->to));
  } else if (const auto* include = std::get_if<AddIncludeFolder>(&edit)) {
    keys.push_back(cat(kFolder, include->folder));
  } else if (const auto* library = std::get_if<AddLibraryFolder>(&edit)) {
    keys.push_back(cat(kFolder, library->folder));
  } else if (const auto* msvc = std::get_if<UseMsvc>(&edit)) {
    keys.push_back(cat(kFolder, msvc->folder));
    for (const auto& [name, value] : msvc->settings) {
      if (name != "INCLUDE") continue;  // An update of the SDK moves its folders.
      for (const std::string_view folder : split(value, ";")) keys.push_back(cat(kFolder, folder));
    }
  } else if (const auto* paths = std::get_if<ShortenPaths>(&edit)) {
    keys.push_back(cat(kFolder, paths->parent));
  } else if (const auto* limit = std::get_if<RaiseLimit>(&edit)) {
    keys.push_back(cat(kLimit, limit->option));
  } else if (const auto* headers = std::get_if<ProvideHeaders>(&edit)) {
    for (const std::string& real : headers->shadowed) keys.push_back(cat(kFile, real));
  }
}

bool covers(const Coverage& coverage, Gpu gpu, Host& host) {
  if (!target_for(gpu, coverage.built, host.ptx_runs(coverage.toolkit))) return false;
  if (!target_for(gpu, coverage.requested, true)) return true;
  const std::optional<Shift> shift = shift_for(gpu, coverage.requested, coverage.built);
  return !shift || !shift->is_downward() || has(coverage.hazards.shifts, *shift);
}

}  // namespace

Premises premises_of(const Remedy& remedy, const CompilerCall& failed, Host& host) {
  std::vector<std::string> keys = {cat(kProgram, failed.program())};
  if (remedy.mend_class != MendClass::kResources && failed.tool() == ToolKind::kNvcc) {
    keys.push_back(cat(kProgram, failed.host_compiler()));
    const Nvcc* const nvcc = host.nvcc(failed);
    if (nvcc != nullptr && nvcc->toolkit) keys.push_back(cat(kProgram, nvcc->toolkit->nvcc));
  }
  for (const Edit& edit : remedy.edits) add_keys(edit, keys);
  Premises premises;
  for (const std::string& key : keys) premises[key] = observe(key);
  return premises;
}

bool still_holds(const Mend& mend, Host& host) {
  for (const auto& [key, value] : mend.premises) {
    // A TMPDIR that has room deserves another chance, even if it had room when it failed.
    if (observe(key) != value || (key == kTemp && value.ends_with('+'))) return false;
  }
  if (!mend.remedy.coverage) return true;
  return std::ranges::all_of(host.gpus(),
                             [&](Gpu gpu) { return covers(*mend.remedy.coverage, gpu, host); });
}

}  // namespace ukemi
