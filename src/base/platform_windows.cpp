#include "base/platform.h"

namespace ukemi {

const Platform kPlatform = {true, ";", ".exe", "NUL", 10'000'000};

}  // namespace ukemi
