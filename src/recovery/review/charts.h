// The page's two charts, which share a time axis.
#pragma once

#include <string>

#include "build/trace.h"

namespace ukemi {

std::string timeline_chart(const BuildTrace& trace);
std::string memory_chart(const BuildTrace& trace);

}  // namespace ukemi
