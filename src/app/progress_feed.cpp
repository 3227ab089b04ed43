#include "app/progress_feed.h"

namespace ukemi {

std::unique_ptr<Observer> open_progress_feed() { return nullptr; }

}  // namespace ukemi
