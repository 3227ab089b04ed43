// The doctor's checks of Python, torch and torch_extensions.
#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "process/system.h"
#include "recovery/doctor/doctor.h"
#include "recovery/lock_owner.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

Check check_headers(const Python& python) {
  const std::string name = cat(files::native(python.program), " is Python ", python.version);
  const bool has_headers = files::exists(python.include + "/Python.h");
  if (kPlatform.is_windows) {
    const std::string library = cat("libs/python", replace_all(python.version, ".", ""), ".lib");
    if (!has_headers || !files::exists(files::resolve(files::parent(python.include), library))) {
      return Check::problem("python", name + ", without its headers or its import library",
                            "use a full Python from python.org, conda or uv, not an embedded one");
    }
  }
  if (has_headers) return Check::ok("python", name);
  return Check::problem(
      "python", name + ", without its headers",
      cat("apt install python", python.version, "-dev, or use a Python from conda or uv"));
}

Check check_builder(const Torch& torch) {
  const std::string path = torch.package + "/utils/cpp_extension.py";
  const std::string text = files::read(path).value_or("");
  if (matches(text, R"(\[\s*['"]ninja['"],\s*['"]-v['"])")) {
    return Check::ok("cpp-extension", "torch's cpp_extension.py runs `ninja -v`");
  }
  return Check::problem(
      "cpp-extension",
      path + " has been edited and no longer runs `ninja -v`, so nothing would be built",
      "pip install --force-reinstall --no-deps torch==" + torch.version);
}

// torch adds a folder for the Python and CUDA versions, unless the user has named the root.
std::vector<std::string> build_folders(const Python& python) {
  if (const std::string root = environment("TORCH_EXTENSIONS_DIR"); !root.empty())
    return files::list(root);
  const std::string cuda = python.torch->cuda ? "cu" + python.torch->cuda->name() : "cpu";
  return files::list(cat(default_extensions_root(), "/",
                         replace_all(cat("py", python.version, "_", cuda), ".", "")));
}

std::optional<Check> check_lock(const std::string& folder, const Torch& torch) {
  const LockState state = judge_lock(folder).state;
  const std::string lock = lock_path(folder);
  if (state == LockState::kAbsent || state == LockState::kHeld || is_held_open(lock))
    return std::nullopt;
  // A torch that uses flock() leaves the file there, and does not wait for it to go.
  const std::string builder = files::read(torch.package + "/utils/cpp_extension.py").value_or("");
  if (contains(builder, "FileLock(") && !contains(builder, "FileBaton(")) return std::nullopt;
  return Check::problem(
      "stale-lock",
      cat("no process here holds ", lock, ", and an import would wait for it for ever"),
      state == LockState::kAbandoned
          ? "ukemi unlock " + quote_word(folder)
          : "unless another machine is building there: " + remove_command(lock));
}

Checks check_build_folders(const Python& python) {
  Checks checks;
  const std::vector<std::string> folders = build_folders(python);
  for (const std::string& folder : folders) {
    if (const std::optional<Check> stale = check_lock(folder, *python.torch))
      checks.push_back(*stale);
    // ninja does not follow torch's headers, which are system headers to the compiler.
    const std::string library =
        cat(folder, "/", files::name(folder), kPlatform.is_windows ? ".pyd" : ".so");
    if (files::is_older(library, python.torch->package + "/version.py")) {
      checks.push_back(Check::warning("stale-cache",
                                      library + " was built before this torch was installed",
                                      remove_command(folder)));
    }
  }
  if (!checks.empty()) return checks;
  return {
      Check::ok("torch-extensions", cat("nothing is stale in ", folders.size(), " build folders"))};
}

}  // namespace

Checks check_python(const std::optional<Python>& python) {
  constexpr const char* kActivate = "activate the environment that has torch";
  if (!python) return {Check::problem("python", "there is no Python on PATH", kActivate)};
  Checks checks = {check_headers(*python)};
  if (!python->torch) {
    checks.push_back(Check::problem("torch", python->program + " has no torch", kActivate));
    return checks;
  }
  const Torch& torch = *python->torch;
  checks.push_back(
      torch.cuda ? Check::ok("torch", cat("torch ", torch.version, " was built with CUDA ",
                                          torch.cuda->name()))
                 : Check::warning("torch", cat("torch ", torch.version, " was built without CUDA"),
                                  "install a CUDA build of torch, to build CUDA extensions"));
  checks.push_back(check_builder(torch));
  append(checks, check_build_folders(*python));
  return checks;
}

}  // namespace ukemi
