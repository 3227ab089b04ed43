// A path is longer than MSVC's tools can open, whatever Windows is set to allow.
#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "recovery/rule.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi::rules {
namespace {

// cl leaves the name out, in any language.
constexpr std::string_view kSurelyTooLong =
    R"(Filename longer than 260 characters|exceeds Windows path limit|)"
    R"(C1083.*(''|""|“”) ?: Invalid argument|(C1083|LNK1104|LNK1181).*[A-Za-z]:[\\/][^'"\n]{257})";

std::optional<Finding> examine_long_path(const Failure& failure) {
  Finding finding{
      "a path is longer than the 259 characters that MSVC's tools can open",
      R"(build in a short folder: set "TORCH_EXTENSIONS_DIR=C:\b" for load(); for pip, )"
      R"(move the project to C:\b, or if pip fetches it, mkdir C:\b && set "TEMP=C:\b")"};
  std::optional<Finding> said;
  if (matches(failure.output, kSurelyTooLong)) said = finding;
  if (!failure.is_live()) return said;
  const Site& site = *failure.site;
  if (!site.extension) finding.fix = R"(build in a short folder, such as C:\b)";

  const std::string parent = files::real_path(site.temp_folder);
  CompilerCall call = *failure.call;
  const bool concerns_its_files =
      said || matches(failure.output, R"(\.(o|obj|d|pyd|dll|exe|exp)\b)");
  if (!concerns_its_files || ShortPaths::apply(call, parent).folder.empty()) return said;
  if (!site.has_link) {
    finding.obstacle = "the link that setuptools makes afterwards would need the same path";
  } else if (const std::string output = failure.call->last_value(Opt::kOutput);
             failure.call->links() && is_too_long_for_windows(output)) {
    finding.obstacle = "Windows could not load the result from there";
  } else if (!is_too_long_for_windows(call.last_value(Opt::kOutput))) {
    finding.remedies = {{MendClass::kPaths,
                         Reach::kSiblings,
                         {ShortenPaths{parent}},
                         cat("had the tools write under ", files::native(parent),
                             ", and moved their files into place")}};
  }
  return finding;
}

}  // namespace

extern const MendRule kLongPath = {
    "windows-long-path",
    "260 characters|path limit|C1083|LNK1104|LNK1181|(?i:could not (be )?open)", examine_long_path};

}  // namespace ukemi::rules
