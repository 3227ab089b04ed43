#include "toolchain/python.h"

#include "base/environment.h"
#include "base/files.h"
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
    const Captured answer =
        host.run(cat("PYTHONUTF8=1 ", quote_word(*program), " -B -c ", quote_word(kQuestion)));
    if (answer.exit_code != 0) continue;
    return Python{*program, extract(answer.output, "^version (.*)"),
                  extract(answer.output, "^include (.*)"),
                  torch_at(extract(answer.output, "^torch (.*)"))};
  }
  return std::nullopt;
}

std::string torch_cuda_home() {
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (!environment(name).empty()) return environment(name);
  }
  if (const auto nvcc = files::find_program("nvcc")) return files::parent(files::parent(*nvcc));
  return files::exists("/usr/local/cuda") ? "/usr/local/cuda" : "";
}

}  // namespace ukemi
