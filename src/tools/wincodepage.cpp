// -t wincodepage: tells a generator in which encoding to write the manifest.
#include "tools/tool.h"
#include "ui/messages.h"

namespace ukemi {

Result<int> run_wincodepage(const ToolCall& call) {
  if (!call.words.empty()) {
    write_stdout("usage: ninja -t wincodepage\n");
    return 1;
  }
  write_stdout("Build file encoding: UTF-8\n");
  return 0;
}

}  // namespace ukemi
