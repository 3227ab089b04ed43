#include "app/ukemi_main.h"

namespace ukemi {

Result<int> unlock_command(Arguments /*arguments*/) { return Error{"not written yet"}; }

}  // namespace ukemi
