// A build in the Trace Event Format, which Perfetto and chrome://tracing open.
#pragma once

#include <string>

#include "recovery/report.h"

namespace ukemi {

// For a report with a trace.
std::string chrome_trace(const Report& report);

}  // namespace ukemi
