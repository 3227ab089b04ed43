// A flag that the tool does not know: the host compiler's given to nvcc, or a harmless newer one.
#include "base/text.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"

namespace ukemi::rules {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kPattern =
    R"(nvcc fatal *: Unknown option '([^']+)'|Value '([^']+)' is not defined for option 'Werror'|)"
    R"(error: unrecognized command.line option \W*?(-[\w=+,.-]+)|D8021 .*'([^']+)')";

// They change the speed of the compile or the size of the object, and nothing else.
constexpr std::string_view kHarmless =
    R"(\A--?(compress-mode|threads|split-compile|brief-diagnostics|display-error-number)\b)";

std::optional<Words> for_nvcc(const Option& option, const Nvcc& nvcc, const std::string& named) {
  if (option.words.empty()) return std::nullopt;
  const std::string& flag = option.words[0];
  if (flag.starts_with("-Werror") && option.value == named) {
    // A bare -Werror has swallowed the next flag.
    if (option.words.size() == 2 && named.starts_with('-')) return Words{"-Xcompiler", flag, named};
    return Words{"-Xcompiler", "-Werror=" + named};
  }
  const std::string name = flag.substr(0, flag.find('='));
  if (contains(nvcc.help, cat("(", name, ")")) || contains(nvcc.help, cat("\n", name, " ")))
    return std::nullopt;
  if (matches(flag, kHarmless)) return Words{};
  if (flag.starts_with("-Wl,")) return Words{"-Xlinker", flag.substr(4)};
  if (!matches(flag, R"(\A-(f\w|W\w|m[a-z]|pthread\z|pipe\z|pedantic|rdynamic\z|ggdb|g\d\z))"))
    return std::nullopt;
  return Words{"-Xcompiler", replace_all(flag, ",", "\\,")};
}

std::optional<Finding> examine(const Failure& failure) {
  const std::string named = extract(failure.output, kPattern);
  const bool by_nvcc = contains(failure.output, "nvcc fatal");
  Finding finding{
      cat(by_nvcc ? "nvcc" : "the host compiler", " does not know the flag ", named),
      by_nvcc ? "in the project's nvcc flags, put -Xcompiler before a flag that is meant for "
                "the host compiler, or remove it"
              : "remove it from the project's flags for this compiler"};
  if (!failure.is_live()) return finding;
  if (!by_nvcc && !failure.site->extension) return std::nullopt;
  const Nvcc* const nvcc = by_nvcc ? failure.host().nvcc(*failure.call) : nullptr;
  Remedy remedy{MendClass::kSource, Reach::kSiblings};
  Words changes;
  bool cures = false;
  for (const Option& option : failure.call->options()) {
    std::optional<Words> words;
    if (nvcc != nullptr) words = for_nvcc(option, *nvcc, named);
    if (!by_nvcc && option.words == Words{named} && matches(named, R"(\A-W[^lap]|\A-W\w\w)"))
      words = Words{};
    if (!words) continue;
    remedy.edits.emplace_back(ReplaceOptions{failure.call->tool(), option.words, *words});
    changes.push_back(words->empty() ? "left out " + option.spelling
                                     : "passed " + join(*words, " "));
    cures = cures || contains(join(option.words, " "), named);
  }
  remedy.change = join(changes, ", ");
  if (cures) finding.remedies = {remedy};
  return finding;
}

}  // namespace

extern const Rule kFlagForWrongTool = {"flag-for-wrong-tool", kPattern, examine};

}  // namespace ukemi::rules
