// The facts of this machine, found when first asked for and then kept. Safe to share among threads.
// Many answers come from running a compiler, so the build's own thread asks only for gpus().
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "process/capture.h"
#include "toolchain/driver.h"
#include "toolchain/toolkit.h"
#include "toolchain/torch.h"

namespace ukemi {

struct HostSettings {
  std::optional<std::vector<Gpu>> gpus;  // In place of the driver's.
  std::vector<std::string> search_path;
};

// What an nvcc says of itself.
struct Nvcc {
  Version version;
  std::vector<Arch> known;  // Ascending, `a` and `f` variants included.
  std::string help;
  std::optional<Toolkit> toolkit;  // The one it belongs to, if that has headers.
};

// For a question to nvcc, which a bad flag in its variables would fail.
inline EnvironmentChanges without_nvcc_flags(EnvironmentChanges changes = {}) {
  changes.insert(changes.end(), {{"NVCC_PREPEND_FLAGS", ""}, {"NVCC_APPEND_FLAGS", ""}});
  return changes;
}

class Host {
 public:
  explicit Host(HostSettings settings) : settings_(std::move(settings)) {}
  ~Host();

  const HostSettings& settings() const { return settings_; }
  const Driver& driver();
  // The cards that the result must run on.
  std::vector<Gpu> gpus();
  bool ptx_runs(Version toolkit);

  // Null if the program does not answer as an nvcc does.
  const Nvcc* nvcc(const std::string& program);
  const Nvcc* nvcc(const CompilerCall& call);
  // What the call builds with the nvcc that it names.
  std::optional<Targets> targets(const CompilerCall& call);

  const std::vector<Toolkit>& toolkits(const std::optional<Torch>& torch);

  // Runs a command in the C locale, with a working folder for temporary files.
  Captured run(const std::string& command, const EnvironmentChanges& changes = {});
  Captured run(const CompilerCall& call) { return run(call.render(), call.environment()); }
  // A new file name in a folder that goes when the Host does, and such a file with content.
  std::string scratch_name(std::string_view extension);
  std::string scratch_file(std::string_view extension, std::string_view content);

  // Ends running commands and starts no more.
  void cancel() { cancelled_ = true; }

 private:
  std::string scratch_folder();

  HostSettings settings_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<int> scratch_names_ = 0;
  std::recursive_mutex mutex_;
  std::optional<std::string> scratch_;
  std::optional<Driver> driver_;
  std::optional<std::vector<Toolkit>> toolkits_;
  std::map<std::string, std::optional<Nvcc>> nvccs_;
};

}  // namespace ukemi
