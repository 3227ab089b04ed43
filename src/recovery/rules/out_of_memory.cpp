// The compiler was killed, or could not allocate. nvcc's threads multiply its memory, so a killed
// call is tried once more with one.
#include "recovery/errors.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

constexpr std::string_view kRefused =
    R"(out of memory|[Mm]emory (allocation failure|exhausted)|Cannot allocate memory|)"
    R"(failed to map segment|std::bad_alloc.$)";

// gcc names the signal in the user's language: English, German, French, Chinese.
constexpr std::string_view kKilledMessage =
    R"(^(Killed|Terminated)\b|(Killed|Terminated|已杀死) signal terminated|signal 9\b|: Killed$|)"
    R"(^nvcc: Terminated|Signal Getötet|signal Processus arrêté)";

std::optional<Finding> examine(const Failure& failure) {
  constexpr int kKilled = 137;
  if (failure.site != nullptr && failure.call == nullptr) return std::nullopt;
  const std::string said = tool_messages(failure.output);
  if (matches(said, kRefused)) {
    return Finding{"the compiler could not get the memory that it needs",
                   "raise the limit that `ulimit -v` shows, or lower MAX_JOBS"};
  }
  if (failure.exit_code != kKilled && !matches(said, kKilledMessage)) return std::nullopt;
  Finding finding{
      "the compiler was killed, most likely for lack of memory",
      "export MAX_JOBS=1, or ask for more memory: a .cu file with torch's headers needs "
      "about 3 GB for each nvcc thread"};
  if (!failure.is_live()) return finding;
  Remedy remedy{MendClass::kResources, Reach::kEdge, {RunAgain{}}, "ran it once more"};
  for (const CallOption& option : failure.call->options()) {
    if (option.kind != Opt::kThreads) continue;
    remedy.edits.emplace_back(ReplaceOptions{ToolKind::kNvcc, option.words, {}});
    remedy.change = "ran it once more, with one thread";
  }
  finding.remedies = {remedy};
  return finding;
}

}  // namespace

extern const MendRule kOutOfMemory = {"out-of-memory", "", examine};

}  // namespace ukemi::rules
