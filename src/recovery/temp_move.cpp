#include "recovery/temp_move.h"

#include "base/quote.h"
#include "base/text.h"
#include "recovery/premises.h"

namespace ukemi {
namespace {

// The smallest file takes 4 MB, and a disk that fills can cut a cubin without a word.
constexpr uint64_t kLeastBytes = 16ULL << 20;

}  // namespace

Finding blame_temp_folder(const Folder& folder) {
  Finding finding{.problem = cat("TMPDIR (\"", folder.path, "\") ", folder.complaint()),
                  .fix = "free some space, or export TMPDIR=a folder on a disk with room"};
  if (const std::optional<std::string> other = other_temp_folder(folder)) {
    finding.fix = "export TMPDIR=" + quote_word(*other);
    finding.remedies = {{MendClass::kResources,
                         Reach::kSiblings,
                         {MoveTemp{*other}},
                         cat("kept temporary files under ", *other)}};
  }
  return finding;
}

std::optional<Mend> move_temp_beforehand(const EditedCall& edited, Host& host) {
  if (edited.call.tool() != ToolKind::kNvcc || !edited.temp_parent.empty()) return std::nullopt;
  const Folder folder = inspect_folder(edited.temp_folder());
  if (!folder.is_unusable() && folder.free_bytes >= kLeastBytes) return std::nullopt;
  const Finding finding = blame_temp_folder(folder);
  if (finding.remedies.empty()) return std::nullopt;
  const Remedy& move = finding.remedies.front();
  const Folder other = inspect_folder(std::get<MoveTemp>(move.edits.front()).parent);
  if (!folder.is_unusable() && other.free_bytes <= folder.free_bytes) return std::nullopt;
  return Mend{.rule = "tmpdir",
              .problem = finding.problem,
              .fix = finding.fix,
              .remedy = move,
              .premises = premises_of(move, edited.call, host)};
}

}  // namespace ukemi
