#include "toolchain/probes.h"

#include <algorithm>

#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "toolchain/guards.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

// The call without its outputs, for one architecture.
CompilerCall probe_of(CompilerCall call, const Target& target) {
  call.drop_launchers();
  const bool relocatable = call.has(Opt::kDeviceCompile);
  for (const Opt kind :
       {Opt::kOutput, Opt::kCompile, Opt::kDeviceCompile, Opt::kDependencies, Opt::kThreads}) {
    call.remove(kind);
  }
  call.rewrite([](const Option& option) -> std::optional<std::vector<std::string>> {
    const bool keeps_files =
        !option.words.empty() && matches(option.words[0], R"(\A--?(keep|save-temps|dlto|time)\b)");
    return keeps_files ? std::optional(std::vector<std::string>()) : std::nullopt;
  });
  if (relocatable) call.append({"-rdc=true"});
  set_targets(call, {target});
  return call;
}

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

// Nothing if the preprocessor fails. `pretended` need not be known to this nvcc.
std::optional<std::string> preprocess(Host& host, const CompilerCall& call, Arch arch,
                                      std::optional<Arch> pretended) {
  CompilerCall probe = probe_of(call, Target::ptx(arch));
  const std::string output = host.scratch_name(".ii");
  probe.append({"-E", "-o", output});
  if (pretended) probe.append({"-Xcompiler", macros_for(*pretended)});
  const bool worked = host.run(probe.render()).exit_code == 0;
  std::string text = files::read(output).value_or("");
  files::remove_tree(output);
  return worked ? std::optional(std::move(text)) : std::nullopt;
}

// NV_IF_TARGET chooses by names of its own, which a pretended __CUDA_ARCH__ may not reach.
bool names_target_between(std::string_view text, Lowering lowering) {
  return std::ranges::any_of(
      extract_all(text, R"(NV_(?:PROVIDES_SM|IS_EXACTLY_SM|HAS_FEATURE_SM)_(\d{2,3}))"),
      [&](const std::string& number) {
        return std::stoi(number) > lowering.to.number && std::stoi(number) <= lowering.from.number;
      });
}

Result<std::optional<std::string>> place_lost_by(Host& host, const CompilerCall& call,
                                                 Lowering lowering) {
  using Place = std::optional<std::string>;
  const std::optional<std::string> lowered_text = preprocess(host, call, lowering.to, {});
  if (!lowered_text) return Error{"the file cannot be preprocessed"};

  const Nvcc* const nvcc = host.nvcc(call);
  const std::string toolkit =
      nvcc != nullptr && nvcc->toolkit ? files::real_path(nvcc->toolkit->include) : "";
  const auto is_own = [&](const std::string& file) {
    return !file.starts_with('<') &&
           !files::is_within(files::real_path(call.locate(file)), toolkit) &&
           !matches(file, R"(\A/usr/(include|lib)/|/include/(c\+\+|ATen|c10|torch|pybind11)/)");
  };
  const std::vector<SourceLine> lowered = source_lines(*lowered_text, is_own);

  bool guarded = false;
  for (const std::string& file : extract_all(*lowered_text, R"re(^# 1 "(.*)")re")) {
    const std::string path = substitute(file, R"(\\(.))", R"(\1)");
    if (!is_own(path)) continue;
    const std::string text = files::read(call.locate(path)).value_or("");
    if (names_target_between(text, lowering)) return Place(path);
    guarded = guarded || contains(text, "ARCH");
  }
  if (!guarded) return Place();
  const std::optional<std::string> asked = preprocess(host, call, lowering.to, lowering.from);
  if (!asked) return Place(call.last_value(Opt::kInput));
  return first_lost_code(source_lines(*asked, is_own), lowered, lowering);
}

}  // namespace

bool compiles_for(Host& host, const CompilerCall& call, Arch arch, Depth depth,
                  std::string_view source) {
  const bool assembles = depth == Depth::kAssembler;
  CompilerCall probe = probe_of(call, assembles ? Target::sass(arch) : Target::ptx(arch));
  if (!source.empty()) {
    probe.remove(Opt::kInput);
    probe.remove(Opt::kForcedInclude);
    probe.append({host.scratch_file(".cu", source)});
  }
  probe.append({assembles ? "-cubin" : "-ptx", "-o", host.scratch_name(".out")});
  return host.run(probe.render()).exit_code == 0;
}

bool nvcc_works(Host& host, const std::string& nvcc, const std::string& host_compiler) {
  constexpr std::string_view kSource =
      "#include <functional>\n"
      "__global__ void kernel(float* x) { *x = sqrtf(*x); }\n"
      "std::function<void(float*)> launch = [](float* x) { kernel<<<1, 1>>>(x); };\n";
  return host.run(cat("NVCC_PREPEND_FLAGS= NVCC_APPEND_FLAGS= ", quote_word(nvcc),
                      host_compiler.empty() ? "" : " -ccbin " + quote_word(host_compiler), " -c ",
                      quote_word(host.scratch_file(".cu", kSource)), " -o ",
                      quote_word(host.scratch_name(".o"))))
             .exit_code == 0;
}

Result<std::optional<LostCode>> code_lost_by(Host& host, const CompilerCall& call,
                                             const std::vector<Lowering>& lowerings) {
  if (call.links() || call.has(Opt::kDeviceLink)) return std::optional<LostCode>();
  for (const Lowering& lowering : lowerings) {
    const Result<std::optional<std::string>> place = place_lost_by(host, call, lowering);
    UKEMI_TRY(place);
    if (*place) return std::optional(LostCode{lowering, **place});
  }
  return std::optional<LostCode>();
}

}  // namespace ukemi
