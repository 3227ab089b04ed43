// Whether other architectures than were asked for would harm one nvcc call's code. It compiles
// either way, so the preprocessor is asked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/host.h"
#include "toolchain/target_plan.h"

namespace ukemi {

// What in a change of architectures depends on the code.
struct Hazards {
  std::vector<Shift> shifts;
  // PTX that we chose, with no machine code beside it. nvcc does not check its inline assembly.
  std::vector<Arch> unassembled;

  bool empty() const { return shifts.empty() && unassembled.empty(); }
};

struct Harm {
  std::optional<Shift> shift;  // Nothing for inline assembly that would go unchecked.
  std::string place;           // In the project's own files.
};

// An error if a source cannot be preprocessed.
Result<std::optional<Harm>> find_harm(Host& host, const CompilerCall& call, const Hazards& hazards);

// The first of the project's own files in an nvcc compile that names the macro. Empty if none does.
Result<std::string> file_that_names(Host& host, const CompilerCall& call, std::string_view macro);

}  // namespace ukemi
