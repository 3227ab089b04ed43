// `ukemi run`: reaches what a ninja cannot, namely torch's checks before it and setuptools' link
// after it.
#include <cstdio>

#include "app/shim.h"
#include "app/ukemi_main.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/lists.h"
#include "process/self.h"
#include "recovery/report.h"
#include "toolchain/toolkit.h"

namespace ukemi {
namespace {

void say(const std::string& text) { std::fputs(own_line(text).c_str(), stderr); }

std::string with_first(const std::string& folder, const char* list) {
  return cat(list, "=", folder, environment(list).empty() ? "" : ":", environment(list));
}

// Nothing where CUDA_HOME lists several: which one suits torch is the user's to say.
std::optional<Toolkit> named_toolkit() {
  std::vector<Toolkit> toolkits;
  for (const std::string& entry : folder_list("CUDA_HOME")) {
    if (auto toolkit = toolkit_at(entry)) toolkits.push_back(*std::move(toolkit));
  }
  return toolkits.size() == 1 ? std::optional(toolkits.front()) : std::nullopt;
}

void put_toolkit_right(const Toolkit& toolkit, Arguments& assignments) {
  if (environment("CUDA_HOME") != toolkit.root && !files::is_folder(environment("CUDA_HOME"))) {
    say(cat("CUDA_HOME is \"", environment("CUDA_HOME"), "\"; using ", toolkit.root));
    assignments.push_back("CUDA_HOME=" + toolkit.root);
  }
  const bool found_anyway = files::exists(toolkit.root + "/lib64/libcudart.so") ||
                            files::exists(toolkit.root + "/lib/libcudart.so");
  if (!found_anyway && !toolkit.library.empty()) {
    say(cat("adding ", toolkit.library, " to LIBRARY_PATH and LD_RUN_PATH, for the link"));
    for (const char* list : {"LIBRARY_PATH", "LD_RUN_PATH"}) {
      assignments.push_back(with_first(toolkit.library, list));
    }
  }
}

}  // namespace

Result<int> run_command(Arguments arguments) {
  if (!arguments.empty() && arguments[0] == "--") arguments.erase(arguments.begin());
  if (arguments.empty()) return Error{"usage: ukemi run -- COMMAND..."};
  const Result<std::string> folder = ninja_shim_folder();
  UKEMI_TRY(folder);
  Arguments words = {"env", with_first(*folder, "PATH")};
  if (const std::optional<Toolkit> toolkit = named_toolkit()) put_toolkit_right(*toolkit, words);
  append(words, arguments);
  return replace_process(words);
}

}  // namespace ukemi
