#include "base/platform.h"

namespace ukemi {

constexpr Platform kPlatform = {true, ";", ".exe", "NUL", 10'000'000};

}  // namespace ukemi
