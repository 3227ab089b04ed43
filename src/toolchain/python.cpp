#include "toolchain/python.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "toolchain/pattern.h"

namespace ukemi {

std::optional<Python> find_python(Host& host) {
  constexpr std::string_view kQuestion = R"(
import importlib.util, os, sys, sysconfig
spec = importlib.util.find_spec("torch")
print("version", "%d.%d" % sys.version_info[:2])
print("include", sysconfig.get_path("include"))
print("torch", os.path.dirname(spec.origin) if spec and spec.origin else "")
)";
  for (const char* name : {"python", "python3"}) {
    const std::optional<std::string> program = files::find_program(name);
    if (!program) continue;
    const Captured answer = host.run(quote_words({*program, "-B", "-c", std::string(kQuestion)}),
                                     {{"PYTHONUTF8", "1"}});
    if (answer.exit_code != 0) continue;
    const auto told = [&](std::string_view key) {
      return files::generic(extract(answer.output, cat("^", key, R"( ([^\r\n]*))")));
    };
    return Python{*program, told("version"), told("include"), torch_at(told("torch"))};
  }
  return std::nullopt;
}

std::string torch_cuda_home() {
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (!environment(name).empty()) return environment(name);
  }
  if (const auto nvcc = files::find_program("nvcc")) return files::parent(files::parent(*nvcc));
  if (kPlatform.is_windows) {
    const std::vector<std::string> installed = nvidia_installations();
    return installed.empty() ? "" : installed.front();
  }
  return files::exists("/usr/local/cuda") ? "/usr/local/cuda" : "";
}

std::string base_python(const Torch& torch) {
  const std::string settings = files::read(torch.prefix + "/pyvenv.cfg").value_or("");
  if (kPlatform.is_windows) return files::generic(extract(settings, R"(^home *= *(.*\S))"));
  return extract(settings, R"(^home *= *(.*)/bin/?\s*$)");
}

std::vector<std::string> python_prefixes(const Host& host, const std::optional<Torch>& torch) {
  std::vector<std::string> all;
  if (torch) all = {base_python(*torch), torch->prefix};
  for (const std::string& prefix : host.settings().search_path) {
    all.push_back(prefix);
    append(all, files::list(prefix));
  }
  append(all, conda_environments());
  if (kPlatform.is_windows) {
    append(all, files::list(environment("LOCALAPPDATA") + "/Programs/Python"));
    append(all, files::list(environment("APPDATA") + "/uv/python"));
    append(all, files::list(environment("ProgramFiles")));
    std::erase_if(all, [](const std::string& prefix) {
      return matches(prefix, R"((?i)(-32|-arm64|-windows-(x86|aarch64)-none)\z)");
    });
  } else {
    append(all, {"/usr/local", "/usr"});
    append(all, files::list(environment("HOME") + "/.pyenv/versions"));
    append(all, files::list(user_folder("XDG_DATA_HOME", ".local/share") + "/uv/python"));
  }
  std::erase_if(all, [](const std::string& prefix) { return !files::is_absolute(prefix); });
  return all;
}

}  // namespace ukemi
