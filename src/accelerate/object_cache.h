// Whole compiles in ccache, with its limits, its statistics and its remote storage.
//
// ccache runs the compiler itself on a miss, which would leave us nothing to speed up. So it is
// called twice, in depend mode: first with a compiler that fails, and after our compile with one
// that hands over the result. The "object" is a record of object, depfile and diagnostics.
#pragma once

#include <optional>
#include <string>

#include "accelerate/base_folder.h"
#include "accelerate/dependencies.h"
#include "accelerate/workbench.h"

namespace ukemi {

// All of it is for worker threads.
class ObjectCache {
 public:
  // `identity` stands for the compilers. Make it before the compile starts.
  ObjectCache(TameCall tame, BaseFolder base, const std::string& identity, std::string folder);

  JobStep lookup_step(const Workbench& bench) const;
  // After that step has succeeded: writes the object and the depfile, and returns the diagnostics.
  std::optional<std::string> unpack() const;

  // Nothing if an input has changed since the compile started.
  std::optional<JobStep> store_step(const Workbench& bench, const std::string& diagnostics,
                                    const Paths& inputs) const;

 private:
  JobStep step(const Workbench& bench, const char* name, const std::string& prefix) const;

  TameCall tame_;
  BaseFolder base_;
  std::string folder_;
  std::string key_;
};

}  // namespace ukemi
