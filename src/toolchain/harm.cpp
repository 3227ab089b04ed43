#include "toolchain/harm.h"

#include <algorithm>

#include "base/code_page.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "toolchain/guards.h"
#include "toolchain/pattern.h"
#include "toolchain/probes.h"

namespace ukemi {
namespace {

// The macros by which the device side tells architectures apart, as host compiler options.
std::string macros_for(Arch arch) {
  const std::string value = cat(arch.number * 10);
  std::string options = cat("-U__CUDA_ARCH__,-D__CUDA_ARCH__=", value);
  if (arch.suffix != '\0') {
    options += cat(",-U__CUDA_ARCH_FAMILY_SPECIFIC__,-D__CUDA_ARCH_FAMILY_SPECIFIC__=", value);
  }
  if (arch.suffix == 'a') {
    options += cat(",-U__CUDA_ARCH_SPECIFIC__,-D__CUDA_ARCH_SPECIFIC__=", value,
                   ",-D__CUDA_ARCH_FEAT_SM", arch.number, "_ALL");
  }
  return options;
}

// Guards that a pretended __CUDA_ARCH__ does not reach: NV_IF_TARGET has names of its own, and a
// test of the toolkit's version stays false under this toolkit.
bool has_unreachable_guard(std::string_view text, Shift shift) {
  const auto names_arch_between = [&](std::string_view pattern) {
    return std::ranges::any_of(extract_all(text, pattern), [&](const std::string& number) {
      return std::stoi(number) > shift.to.number && std::stoi(number) <= shift.from.number;
    });
  };
  return names_arch_between(R"(NV_(?:PROVIDES_SM|IS_EXACTLY_SM|HAS_FEATURE_SM)_(\d{2,3}))") ||
         (matches(text, R"(\b(CUDART_VERSION|CUDA_VERSION|__CUDACC_VER_M\w+)\b)") &&
          names_arch_between(R"(__CUDA_ARCH__\W*?[<>=]=?[ (]*(\d{2,3})0\b|FEAT_SM(\d{2,3})_)"));
}

// One source of a call, as the preprocessor leaves it for one architecture.
class Preprocessed {
 public:
  Preprocessed(Host& host, const CompilerCall& call, std::string source, Arch arch)
      : host_(host), probe_(probe_of(call, Target::ptx(arch))), source_(std::move(source)) {
    probe_.remove(Opt::kInput);
    probe_.append({source_, "-E"});
    const Nvcc* const nvcc = host.nvcc(call);
    if (nvcc != nullptr && nvcc->toolkit) toolkit_ = files::real_path(nvcc->toolkit->include);
    text_ = run({});
  }

  bool failed() const { return !text_; }

  // Path and content. One that cannot be read may hold anything.
  std::vector<std::pair<std::string, Result<std::string>>> own_files() const {
    std::vector<std::pair<std::string, Result<std::string>>> own;
    for (const std::string& file : extract_all(*text_, R"re(^ *#(?:line)? 1 "(.*)")re")) {
      const std::string path = substitute(file, R"(\\(.))", R"(\1)");
      if (!is_own(path) || files::is_folder(probe_.locate(path))) continue;
      own.emplace_back(path, files::read(probe_.locate(path)));
    }
    return own;
  }

  std::optional<std::string> inline_assembly() const {
    for (const SourceLine& line : own_lines(*text_)) {
      if (matches(line.text, R"(asm_*(_*volatile_*)?(\(|\z)|ptx::)")) {
        return cat(line.file, ":", line.number);
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> code_lost_by(Shift shift) const {
    // Code for a range of old cards is meant to go on a newer one; code for exactly one is not.
    const std::string_view guard = shift.is_downward() ? "ARCH" : R"(ARCH\w*\)* *==)";
    bool guarded = false;
    for (const auto& [path, text] : own_files()) {
      if (text && has_unreachable_guard(*text, shift)) return path;
      guarded = guarded || !text || matches(*text, guard);
    }
    if (!guarded) return std::nullopt;
    // The architecture that was asked for need not be known to this nvcc.
    const std::optional<std::string> asked = run({"-Xcompiler", macros_for(shift.from)});
    return asked ? first_lost_code(own_lines(*asked), own_lines(*text_), shift) : source_;
  }

 private:
  std::optional<std::string> run(const std::vector<std::string>& more) const {
    const std::string output = host_.scratch_name(".ii");
    CompilerCall probe = probe_;
    probe.append(more);
    probe.append({"-o", output});
    const bool worked = host_.run(probe).exit_code == 0;
    std::string text = from_console(files::read(output).value_or(""), CodePage::kFiles);
    files::remove_tree(output);
    // Text whose lines cannot be traced to files would pass every check.
    const bool traceable = matches(text, R"(^ *#(line)? \d+ ")");
    return worked && traceable ? std::optional(std::move(text)) : std::nullopt;
  }

  bool is_own(const std::string& file) const {
    return !file.starts_with('<') &&
           !files::is_within(files::real_path(probe_.locate(file)), toolkit_) &&
           !matches(files::generic(file),
                    R"(\A/usr/(include|lib)/|/include/(c\+\+|ATen|c10|torch|pybind11)/|)"
                    R"(/sysroot/usr/include/|/lib/gcc/|/include/python3|)"
                    R"((?i:/VC/+Tools/+MSVC/|/Windows Kits/))");
  }

  std::vector<SourceLine> own_lines(std::string_view text) const {
    return source_lines(text, [this](const std::string& file) { return is_own(file); });
  }

  Host& host_;
  CompilerCall probe_;
  std::string source_;
  std::string toolkit_;
  std::optional<std::string> text_;
};

Result<std::optional<Harm>> harm_in(Host& host, const CompilerCall& call, const std::string& source,
                                    const Hazards& hazards) {
  std::vector<Arch> archs = hazards.unassembled;
  for (const Shift& shift : hazards.shifts) add_once(archs, shift.to);
  std::optional<Harm> unchecked;
  for (const Arch& arch : archs) {
    const Preprocessed file(host, call, source, arch);
    if (file.failed()) return Error{source + " cannot be preprocessed"};
    for (const Shift& shift : hazards.shifts) {
      const auto place = shift.to == arch ? file.code_lost_by(shift) : std::nullopt;
      if (place) return std::optional(Harm{shift, *place});
    }
    const auto place = has(hazards.unassembled, arch) ? file.inline_assembly() : std::nullopt;
    if (place) unchecked = Harm{std::nullopt, *place};
  }
  return unchecked;
}

}  // namespace

Result<std::optional<Harm>> find_harm(Host& host, const CompilerCall& call,
                                      const Hazards& hazards) {
  for (const std::string& input : call.values(Opt::kInput)) {
    if (matches(input, R"(\.(o|obj|a|lib|so(\.[\d.]+)?)\z)")) continue;
    Result<std::optional<Harm>> harm = harm_in(host, call, input, hazards);
    if (!harm || *harm) return harm;
  }
  return std::optional<Harm>();
}

Result<std::string> file_that_names(Host& host, const CompilerCall& call, std::string_view macro) {
  const std::optional<Targets> targets = host.targets(call);
  const std::string source = call.last_value(Opt::kInput);
  const Error unreadable{source + " cannot be preprocessed"};
  if (!targets) return unreadable;
  const Preprocessed file(host, call, source, targets->front().source);
  if (file.failed()) return unreadable;
  for (const auto& [path, text] : file.own_files()) {
    UKEMI_TRY(text);
    if (matches(*text, cat(R"(\b)", macro, R"(\b)"))) return path;
  }
  return std::string();
}

}  // namespace ukemi
