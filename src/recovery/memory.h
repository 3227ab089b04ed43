// What a build folder remembers of its mends, and the file that holds it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "recovery/mend.h"

namespace ukemi {

// An output that was built with mends.
struct Built {
  uint64_t command_hash = 0;
  std::string stamp;  // Differs once anything else has written the output.
  std::vector<int> mends;
  std::vector<int> excluded;  // Mends in force that would have harmed this file.
};

struct Memory {
  int last_id = 0;
  std::vector<Mend> mends;
  std::map<std::string, Built> built;
  std::vector<Gpu> gpus;  // Every card that a mended build here has covered.
};

Result<Memory> load_memory(const std::string& path);
Result<> save_memory(const std::string& path, const Memory& memory);

}  // namespace ukemi
