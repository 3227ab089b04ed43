// Choosing one of Visual Studio's toolsets, for the rules that need one.
#pragma once

#include <optional>
#include <vector>

#include "recovery/rule.h"
#include "toolchain/visual_studio.h"

namespace ukemi {

// The one that the failed call ran, or would have run.
std::optional<MsvcToolset> toolset_in_use(const CompilerCall& call);

// That of the build's nvcc.
std::optional<Toolkit> toolkit_in_use(const Site& site);

// Adds a remedy that gives the whole build the first of these whose environment loads, and makes
// that the lasting fix. Otherwise the finding's obstacle says what is wrong with the first.
bool offer_toolset(const Failure& failure, const std::vector<MsvcToolset>& toolsets,
                   MendClass mend_class, Finding& finding);

}  // namespace ukemi
