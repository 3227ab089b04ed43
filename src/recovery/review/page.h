// A build as one HTML page that loads nothing and runs no script.
#pragma once

#include <string>

#include "recovery/report.h"

namespace ukemi {

std::string report_page(const Report& report);

}  // namespace ukemi
