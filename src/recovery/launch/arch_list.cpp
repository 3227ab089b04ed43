// torch raises on an entry of TORCH_CUDA_ARCH_LIST that is not spelled its way, and on an empty
// list where it sees no GPU.
#include <algorithm>
#include <array>
#include <cctype>

#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "process/foreground.h"
#include "recovery/launch/repairs.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr const char* kVariable = "TORCH_CUDA_ARCH_LIST";
// The last three are for torch's CMake files.
constexpr std::array<std::string_view, 13> kNames = {
    "Kepler", "Maxwell", "Pascal",    "Volta", "Turing", "Ampere", "Ada",
    "Hopper", "Rubin",   "Blackwell", "All",   "Common", "Auto"};

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return text;
}

// Nothing where the meaning is in doubt. `entry` is in lower case.
std::optional<std::string> respell(const std::string& entry) {
  for (const std::string_view name : kNames) {
    for (const char* kind : {"", "+Tegra", "+Tesla"}) {
      if (entry == lower_case(cat(name, kind))) return cat(name, kind);
    }
  }
  const std::optional<Match> parts =
      search(entry, R"(\A(sm_?|compute_?)?(\d{1,3})(?:\.(\d))?([af]?)(\+?ptx|\+)?\z)");
  if (!parts) return std::nullopt;
  const std::vector<std::string>& part = parts->groups;
  Gpu gpu = *parse_integer<int>(part[1] + part[2]);
  if (part[2].empty() && gpu < 20) gpu *= 10;  // "8" and "12" are majors; "86" and "120" are not.
  if (gpu < 20 || gpu >= 200) return std::nullopt;
  const bool ptx = !part[4].empty() || part[0].starts_with("compute");
  return cat(gpu_name(gpu), part[3], ptx ? "+PTX" : "");
}

std::optional<std::string> respell_list(const std::string& list) {
  const std::string bare = substitute(lower_case(list), R"(\s*\+\s*(ptx))", R"(+\1)");
  std::vector<std::string> entries;
  for (const std::string_view word : split(bare, "; ,:\t\r\n\"'[]()\\")) {
    const std::optional<std::string> entry = respell(std::string(word));
    if (!entry) return std::nullopt;
    entries.push_back(*entry);
  }
  return entries.empty() ? std::nullopt : std::optional(join(entries, ";"));
}

// Building for an older one instead is a mend's decision, which needs the sources.
void warn_of_unknown_entries(const Torch& torch) {
  const std::string source = files::read(torch.package + "/utils/cpp_extension.py").value_or("");
  const std::vector<std::string> known =
      extract_all(extract(source, R"(supported_arches = \[([^\]]*))"), R"(['"]([\w.]+)['"])");
  for (const std::string& entry : extract_all(environment(kVariable), R"((\d+\.\d[af]?))")) {
    if (known.empty() || has(known, entry)) continue;
    say(cat("warning: torch ", torch.version, " does not know ", entry, " in ", kVariable));
    say("  To fix it: take that entry out, or install a torch that is newer than that GPU");
  }
}

}  // namespace

void repair_arch_list(const Launch& launch) {
  const std::string list = environment(kVariable);
  const std::string wanted = gpu_names(launch.host.settings().gpus.value_or(std::vector<Gpu>()));
  const std::optional<std::string> respelled = respell_list(list);
  // "native" stands for the visible GPUs, as no list does.
  const bool is_absent = list.empty() || list == "native";
  if (list == "native" && !wanted.empty() && !launch.host.driver().gpus.empty()) return;
  if (respelled && *respelled != replace_all(list, " ", ";")) {
    say(cat(kVariable, " is \"", list, "\", which torch would refuse; using \"", *respelled, "\""));
    set_variable(kVariable, *respelled);
  } else if (!respelled && !wanted.empty()) {
    say(cat(kVariable, list.empty() ? " is not set" : cat(" is \"", list, "\""), "; using \"",
            wanted, "\", from UKEMI_GPUS"));
    set_variable(kVariable, wanted);
  } else if (!respelled && !is_absent) {
    say(cat("warning: ", kVariable, " is \"", list, "\", which torch will refuse"));
    say(cat("  To fix it: name the GPUs that will run it, as in: export ", kVariable,
            "=\"8.6;9.0\""));
  }
  if (launch.torch) warn_of_unknown_entries(*launch.torch);
}

}  // namespace ukemi
