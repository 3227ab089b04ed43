#include "toolchain/torch.h"

#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {

std::string Torch::nvidia_packages() const { return files::parent(package) + "/nvidia"; }

std::optional<Torch> torch_at(const std::string& package) {
  const Result<std::string> text = files::read(package + "/version.py");
  if (!text) return std::nullopt;
  Torch torch{.package = files::generic(package),
              .version = extract(*text, R"(^__version__\s*=\s*['"]([^'"]+))"),
              .cuda = Version::parse(extract(*text, R"(^cuda\b[^=\n]*=\s*['"]([\d.]+))")),
              .python = Version::parse(extract(package, R"(/python(\d+\.\d+))")),
              .prefix = extract(package, R"(\A(.*)/lib(?:64)?/python[^/]*/)")};
  if (kPlatform.is_windows) {
    torch.prefix = extract(torch.package, R"((?i)\A(.*)/Lib/site-packages/)");
    const std::string minor = extract(join(files::list(package), "\n"), R"(/_C\.cp3(\d+)t?-win)");
    torch.python = Version::parse("3." + minor);
  }
  return torch;
}

std::string default_extensions_root() {
  if (kPlatform.is_windows) {
    const std::string local = files::generic(environment("LOCALAPPDATA"));
    return local.empty() ? "" : local + "/torch_extensions/torch_extensions/Cache";
  }
  const std::string cache = user_folder("XDG_CACHE_HOME", ".cache");
  return cache.empty() ? "" : cache + "/torch_extensions";
}

std::optional<Torch> torch_of(const CompilerCall& call) {
  std::vector<std::string> folders = call.include_folders();
  append(folders, call.values(Opt::kLibraryFolder));
  for (const std::string& folder : folders) {
    const std::string package =
        extract(files::generic(folder), R"(\A((?:.*/)?torch)/(?:include|lib)/?\z)");
    if (package.empty()) continue;
    if (std::optional<Torch> torch = torch_at(call.locate(package))) return torch;
  }
  return std::nullopt;
}

}  // namespace ukemi
