// The folder that holds both the sources and the build, as pip's does. Its name is kept out of what
// ccache stores, so that the same project in another folder hits.
#pragma once

#include <string>
#include <string_view>

#include "accelerate/tame_call.h"

namespace ukemi {

class BaseFolder {
 public:
  // There is none if they have only a home or temporary folder in common, or torch is in it too.
  explicit BaseFolder(const TameCall& tame);

  // Makes __FILE__ relative under it. Diagnostics and depfiles stay as they are.
  void hide_from(CompilerCall& call) const;

  // As seen from the build's folder, if it is under this one.
  std::string relative(const std::string& path) const;

  std::string mask(std::string_view text) const;
  std::string unmask(std::string_view text) const;

 private:
  std::string path_;
  std::string way_up_;  // From the build's folder.
};

}  // namespace ukemi
