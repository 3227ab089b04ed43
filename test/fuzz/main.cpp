// libFuzzer's entry to the target that FUZZ_TARGET names.
#include <cstdint>
#include <cstdlib>

#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!ukemi::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size})) std::abort();
  return 0;
}
