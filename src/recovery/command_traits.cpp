#include "recovery/command_traits.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "process/processors.h"
#include "toolchain/compiler_call.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

constexpr uint64_t kMegabyte = 1U << 20;

// Spares most other commands the parser.
bool may_name_compiler(std::string_view command) {
  const std::string_view start = command.substr(0, command.find(" -"));
  if (kPlatform.is_windows && matches(start, R"((?i)(cl|link|nvcc)(\.exe)?"?( |\z))")) return true;
  return std::ranges::any_of(std::array{"cc", "++", "clang", "icx", "icpx", "dpcpp"},
                             [&](const char* part) { return contains(start, part); });
}

// nvcc's threads each take one architecture.
int width_of(const CompilerCall& call) {
  int threads = parse_integer<int>(call.last_value(Opt::kThreads)).value_or(1);
  if (threads <= 0) threads = usable_processors();
  return std::clamp(static_cast<int>(call.values(Opt::kGencode).size()), 1, threads);
}

uint64_t first_guess(const CompilerCall& call, bool heavy_headers) {
  if (call.links()) return 300 * kMegabyte;
  if (call.tool() == ToolKind::kHost || call.tool() == ToolKind::kMsvc)
    return (heavy_headers ? 1500 : 300) * kMegabyte;
  return (heavy_headers ? 3000 : 500) * kMegabyte;
}

}  // namespace

CommandTraits command_traits(std::string_view command, bool extension) {
  if (!may_name_compiler(command)) return {};
  const Result<CompilerCall> call = CompilerCall::parse_text(command);
  if (!call) return {};
  const bool heavy_headers =
      extension || contains(command, "/torch/include") || contains(command, "\\torch\\include");
  // sccache starts a server, which would be left with a TMPDIR that is gone.
  const bool own_temp =
      (extension || call->tool() == ToolKind::kNvcc) && !contains(command, "sccache");
  return {.kind = cat(files::name(call->compiler()), call->links() ? " link" : " compile"),
          .expected_bytes = first_guess(*call, heavy_headers),
          .width = width_of(*call),
          .repeatable = true,
          .temp_parent = own_temp ? temp_folder() : ""};
}

}  // namespace ukemi
