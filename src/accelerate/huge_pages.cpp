#include "accelerate/huge_pages.h"

#include "accelerate/record.h"
#include "accelerate/step_store.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "process/capture.h"

namespace ukemi {
namespace {

// glibc's setting reaches neither cicc, which has an allocator of its own, nor GCC's collector.
constexpr std::string_view kLibrarySource = R"(#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
static void* map(void* at, size_t size, long access, long flags, long file, off_t offset) {
  void* place = (void*)syscall(SYS_mmap, at, size, access, flags, file, offset);
  if (place != MAP_FAILED && (flags & MAP_ANONYMOUS) && (access & PROT_WRITE) && size >= 2 << 20)
    madvise(place, size, MADV_HUGEPAGE);
  return place;
}
void* mmap(void* a, size_t b, int c, int d, int e, off_t f) { return map(a, b, c, d, e, f); }
void* mmap64(void* a, size_t b, int c, int d, int e, off_t f) { return map(a, b, c, d, e, f); }
)";

bool user_tunes_memory() { return !environment("GLIBC_TUNABLES").empty(); }

bool are_given_on_request() {
  return contains(files::read("/sys/kernel/mm/transparent_hugepage/enabled").value_or(""),
                  "[madvise]");
}

bool runs_quietly(const std::string& command, const std::atomic<bool>& cancelled) {
  const Captured answer = capture(command, std::chrono::seconds(30), cancelled);
  return answer.exit_code == 0 && answer.output.empty();
}

bool make_library(const CompilerIdentity& compiler, const std::string& path,
                  const std::atomic<bool>& cancelled) {
  const std::string key = digest({kLibrarySource, compiler.identity});
  if (const std::optional<StepResult> stored = find_step(key, 1)) {
    return static_cast<bool>(write_file(path, stored->files[0]));
  }
  const std::string command = cat("TMPDIR=", files::parent(path), " ", compiler.program,
                                  " -w -shared -fPIC -nostdlib -x c ", path, ".c -o ", path);
  if (!write_file(path + ".c", kLibrarySource) || !runs_quietly(command, cancelled)) return false;
  if (const Result<std::string> made = files::read(path)) keep_step(key, {.files = {*made}});
  return true;
}

}  // namespace

std::string huge_page_library(const CompilerIdentity& compiler, const std::string& folder,
                              const std::atomic<bool>& cancelled) {
  if (user_tunes_memory() || !environment("LD_PRELOAD").empty() || !are_given_on_request()) {
    return {};
  }
  std::string path = folder + "/huge_pages.so";
  // The loader complains of a cross compiler's library, of one on a noexec disk, and under a
  // wrapper that runs a 32-bit program.
  if (!make_library(compiler, path, cancelled) ||
      !runs_quietly(
          cat("LD_BIND_NOW=1 LD_PRELOAD=", path, " ", compiler.program, " -dumpversion >/dev/null"),
          cancelled)) {
    return {};
  }
  return path;
}

std::vector<std::pair<std::string, std::string>> huge_page_settings(const std::string& library) {
  if (user_tunes_memory()) return {};
  // A glibc before 2.35 ignores it.
  std::vector<std::pair<std::string, std::string>> settings = {
      {"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"}};
  if (!library.empty()) settings.emplace_back("LD_PRELOAD", library);
  return settings;
}

}  // namespace ukemi
