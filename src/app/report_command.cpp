// `ukemi report`: the latest build as a page, or as a trace for Perfetto.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "app/ukemi_main.h"
#include "base/text.h"
#include "recovery/journal.h"
#include "recovery/review/chrome_trace.h"
#include "recovery/review/page.h"

namespace ukemi {

Result<int> report_command(Arguments arguments) {
  const bool trace = take_flag(arguments, "--trace");
  std::string path = trace ? "ukemi-trace.json" : "ukemi-report.html";
  const auto option = std::ranges::find(arguments, "-o");
  if (arguments.end() - option >= 2) {
    path = option[1];
    arguments.erase(option, option + 2);
  }
  if (arguments.size() > 1 || (!arguments.empty() && arguments[0].starts_with('-'))) {
    return Error{"usage: ukemi report [DIR] [-o FILE] [--trace]"};
  }
  const Result<Report> report =
      arguments.empty() ? latest_report() : latest_report_in(arguments[0]);
  UKEMI_TRY(report);
  if (trace && !report->trace) {
    return Error{cat("the journal of ", report->directory,
                     " holds no times; the next build that runs a command records them")};
  }
  const std::string text = trace ? chrome_trace(*report) : report_page(*report);
  if (path == "-") {
    print(text);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return 0;
    return Error{cat("cannot write to standard output: ", std::strerror(errno))};
  }
  std::ofstream file(path, std::ios::binary);
  if (file && file << text) file.close();
  if (!file) return Error{cat("cannot write ", path, ": ", std::strerror(errno))};
  print(own_line(cat("wrote ", path, ", of the build in ", report->directory,
                     trace ? "; open it at https://ui.perfetto.dev" : "")));
  return 0;
}

}  // namespace ukemi
