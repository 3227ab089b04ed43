#include "toolchain/host.h"

#include "base/debug_log.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "process/system.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

// A probe may compile a whole file with torch's headers on a busy machine.
constexpr std::chrono::seconds kProbeLimit{1800};

std::optional<Nvcc> ask_nvcc(Host& host, const std::string& program) {
  const std::string word = quote_word(program);
  const std::string answer = host.run(word + " --version", without_nvcc_flags()).output +
                             host.run(word + " --help", without_nvcc_flags()).output;
  const std::optional<Version> version = Version::parse(extract(answer, R"(release (\d+\.\d+))"));
  if (!version) return std::nullopt;
  Nvcc nvcc{.version = *version, .help = replace_all(answer, "\r", "")};
  // --list-gpu-arch leaves out the `a` and `f` targets, and releases before 11 lack it.
  const std::string allowed =
      extract(answer, R"((?s)^--gpu-architecture .*?Allowed values for this option:(.*?)\.)");
  for (const std::string& name : extract_all(allowed, R"('compute_(\w+)')")) {
    if (const std::optional<Arch> arch = parse_arch(name)) nvcc.known.push_back(*arch);
  }
  std::ranges::sort(nvcc.known);

  const auto toolkit_above = [](const std::string& bin) { return toolkit_at(files::parent(bin)); };
  nvcc.toolkit = toolkit_above(files::parent(files::real_path(program)));
  if (!nvcc.toolkit) {  // A wrapper script: the nvcc behind it knows where it lives.
    const std::string steps =
        host.run(cat(word, " --dryrun -E -x cu ", kPlatform.null_device)).output;
    const std::string bin = extract(steps, R"(^#\$ _HERE_=([^\r\n]+))");
    if (!bin.empty()) nvcc.toolkit = toolkit_above(bin);
  }
  return nvcc;
}

}  // namespace

Host::~Host() {
  if (scratch_ && !scratch_->empty()) files::remove_tree(*scratch_);
}

const Driver& Host::driver() {
  const std::lock_guard lock(mutex_);
  if (!driver_) driver_ = ask_driver();
  return *driver_;
}

std::vector<Gpu> Host::gpus() { return settings_.gpus ? *settings_.gpus : driver().gpus; }

bool Host::ptx_runs(Version toolkit) {
  // The driver of a machine without a GPU says nothing about where the result will run.
  return driver().gpus.empty() || driver().version >= toolkit;
}

const Nvcc* Host::nvcc(const std::string& program) {
  const std::optional<std::string> path = files::find_program(program);
  if (!path) return nullptr;
  const std::lock_guard lock(mutex_);
  if (!nvccs_.contains(*path)) nvccs_[*path] = ask_nvcc(*this, *path);
  const std::optional<Nvcc>& known = nvccs_[*path];
  return known ? &*known : nullptr;
}

const Nvcc* Host::nvcc(const CompilerCall& call) {
  return call.tool() == ToolKind::kNvcc ? nvcc(call.program()) : nullptr;
}

std::optional<Targets> Host::targets(const CompilerCall& call) {
  const Nvcc* const facts = nvcc(call);
  if (facts == nullptr || facts->known.empty()) return std::nullopt;
  const bool native = call.last_value(Opt::kArch) == "native";
  return targets_of(call, {.fallback = {release_of(facts->version).default_arch},
                           .known = facts->known,
                           .present = native ? driver().gpus : std::vector<Gpu>()});
}

const std::vector<Toolkit>& Host::toolkits(const std::optional<Torch>& torch) {
  const std::lock_guard lock(mutex_);
  if (!toolkits_) {
    std::vector<std::string> prefixes = settings_.search_path;
    if (torch) prefixes.push_back(torch->nvidia_packages());
    if (torch && !torch->prefix.empty()) prefixes.push_back(torch->prefix);
    toolkits_ = find_toolkits(prefixes);
  }
  return *toolkits_;
}

Captured Host::run(const std::string& command, const EnvironmentChanges& changes) {
  EnvironmentChanges all = temp_environment(scratch_folder());
  all.emplace_back("LC_ALL", "C");
  append(all, changes);
  Captured result = capture(command, kProbeLimit, cancelled_, all);
  debug_log(cat("probe exits ", result.exit_code, ": ", command));
  return result;
}

std::string Host::scratch_folder() {
  const std::lock_guard lock(mutex_);
  if (!scratch_) {
    const Folder usual = inspect_folder(temp_folder());
    const bool roomy = usual.state == FolderState::kRoomy;
    const std::string parent = roomy ? usual.path : other_temp_folder(usual).value_or(usual.path);
    scratch_ = make_private_folder(files::real_path(parent)).value_or("");
  }
  // With nowhere to write, a path under which nothing can be made: probes then fail.
  return scratch_->empty() ? std::string(kPlatform.null_device) : *scratch_;
}

std::string Host::scratch_name(std::string_view extension) {
  return cat(scratch_folder(), "/probe", ++scratch_names_, extension);
}

std::string Host::scratch_file(std::string_view extension, std::string_view content) {
  std::string path = scratch_name(extension);
  if (const Result<> written = files::write_atomically(path, content); !written) {
    debug_log(written.error().message);
  }
  return path;
}

}  // namespace ukemi
