#include "accelerate/source_scan.h"

#include <algorithm>

#include "accelerate/dependencies.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr int kMostDepth = 4;
constexpr size_t kMostHeaders = 200;
constexpr std::string_view kAllOfTorch = R"(\Atorch/(extension|torch|all|script)\.h\z)";
// All of these have include guards, or may be read twice.
constexpr std::string_view kLibraryHeader =
    R"(\A(\w+|(torch|ATen|c10|pybind11)/.*|(cuda\w*|Python|std\w+|math|assert|string|float)\.h)\z)";

std::string code_of(const std::string& path) {
  return substitute(files::read(path).value_or(""),
                    R"(("(?:[^"\\\n]|\\.)*")|\A\xEF\xBB\xBF|//(?:\\\r?\n|[^\n])*|(?s:/\*.*?\*/))",
                    R"(\1)");
}

Paths project_folders(const TameCall& tame) {
  Paths folders = tame.call.include_folders();
  std::erase_if(folders, [](const std::string& folder) {
    return matches(folder, R"(/torch/include|/include/python\d|/cccl\z|/\.ukemi/slim)") ||
           files::exists(folder + "/cuda_runtime.h");
  });
  return folders;
}

enum class Scan { kGoOn, kFoundTorch, kStopped };

Scan collect_includes(const std::string& path, const Paths& folders, int depth,
                      std::string& includes) {
  const std::string code = code_of(path);
  for (const std::string_view line : split(code, "\r\n")) {
    if (matches(line, R"(\A\s*(#\s*pragma\s+once\s*)?\z)")) continue;
    const std::optional<Match> include = search(line, R"(\A\s*#\s*include\s*([<"])(.*)[>"]\s*\z)");
    if (!include) return Scan::kStopped;
    const std::string& name = include->groups[1];
    const std::string beside = files::resolve(files::parent(path), name);
    if (include->groups[0] == "\"" && files::exists(beside)) {
      const Scan scan = depth < kMostDepth ? collect_includes(beside, folders, depth + 1, includes)
                                           : Scan::kStopped;
      if (scan != Scan::kGoOn) return scan;
      continue;
    }
    const auto has_it = [&](const std::string& folder) {
      return files::exists(files::resolve(folder, name));
    };
    if (!matches(name, kLibraryHeader) || std::ranges::any_of(folders, has_it))
      return Scan::kStopped;
    includes += cat("#include <", name, ">\n");
    if (matches(name, kAllOfTorch)) return Scan::kFoundTorch;
  }
  return Scan::kGoOn;
}

}  // namespace

std::optional<std::string> leading_includes(const TameCall& tame) {
  std::string includes;
  // A stored header has to come first, so it takes these in.
  for (const std::string& forced : tame.call.values(Opt::kForcedInclude)) {
    if (contains(forced, "\"") || matches(code_of(forced), R"(pragma\s+(pack|GCC vis))") ||
        (!forced.starts_with('/') && files::exists(forced))) {
      return std::nullopt;
    }
    includes += cat("#include \"", forced, "\"\n");
  }
  if (collect_includes(tame.source, project_folders(tame), 0, includes) != Scan::kFoundTorch)
    return std::nullopt;
  return includes;
}

bool may_use_slim_headers(const TameCall& tame) {
  const Paths folders = project_folders(tame);
  Paths own = {files::real_path(tame.source)};
  bool includes_torch = false;
  for (size_t index = 0; index < own.size() && index < kMostHeaders; ++index) {
    const std::string code = code_of(own[index]);
    if (matches(code, R"(\b(pybind11|PYBIND11|Py[A-Z_]|PY_)|\b(py|nn|optim|autograd|jit)::)"
                      R"(|torch/(nn|python|script))")) {
      return false;
    }
    for (const std::string& name : extract_all(code, R"(^\s*#\s*include\s*[<"](.*?)[>"])")) {
      includes_torch |= matches(name, kAllOfTorch);
      Paths places = {files::parent(own[index])};
      append(places, folders);
      for (const std::string& place : places) {
        const std::string header = files::resolve(place, name);
        if (files::exists(header)) add_once(own, files::real_path(header));
      }
    }
  }
  return includes_torch;
}

}  // namespace ukemi
