#include "accelerate/object_cache.h"

#include <algorithm>

#include "accelerate/compiler_identity.h"
#include "accelerate/record.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/os_file.h"
#include "base/quote.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr int kFormat = 1;
constexpr uint64_t kCcacheMegabytes = 100;

bool names_path(Opt kind) {
  return has(std::initializer_list<Opt>{Opt::kInput, Opt::kOutput, Opt::kDependencies,
                                        Opt::kInclude, Opt::kSystemInclude, Opt::kForcedInclude},
             kind);
}

// ccache checks the headers that were read, and would not notice a new one that hides one of them.
std::string header_names(const std::string& folder, int depth) {
  std::string names;
  for (const std::string& path : files::list(folder)) {
    const std::string name = files::name(path);
    if (matches(name, R"(\.(h|hh|hpp|hxx|cuh|inl|inc)\z)")) {
      names += name + "\n";
    } else if (depth > 0 && !contains(name, ".")) {
      const std::string inner = header_names(path, depth - 1);
      if (!inner.empty()) names += cat(name, "/", inner, "/");
    }
  }
  return names;
}

bool is_library_file(std::string_view path) {
  return path.starts_with("/usr/") || contains(path, "/torch/include/");
}

// A quoted #include looks beside the including file first.
std::string headers_beside(const std::string& folders) {
  std::string names;
  for (const std::string_view folder : split(folders, "\n")) {
    names += header_names(std::string(folder), 0) + "/";
  }
  return digest({names});
}

}  // namespace

ObjectCache::ObjectCache(TameCall tame, BaseFolder base, const std::string& identity,
                         std::string folder)
    : tame_(std::move(tame)), base_(std::move(base)), folder_(std::move(folder)) {
  std::string options = header_names(files::parent(tame_.source), 0);
  for (const CallOption& option : tame_.call.options()) {
    const std::string text = join(option.words, " ") + " ";
    const bool masked = names_path(option.kind) || contains(text, "-prefix-map=");
    options += cat(masked ? base_.mask(text) : text, "\n");
    if (option.kind == Opt::kInclude && !contains(option.value, "/torch/include")) {
      options += header_names(option.value, 1);
    }
  }
  key_ = digest({identity, locale_settings(), options});
  static_cast<void>(write_file(folder_ + "/started", ""));
}

JobStep ObjectCache::step(const Workbench& bench, const char* name,
                          const std::string& prefix) const {
  JobStep step =
      bench.step(name,
                 cat(quote_word(tame_.ccache), " false -DUKEMI_", kFormat, "_", key_, " -MD -MF ",
                     folder_, "/result.d -x c++ -c ", quote_word(base_.relative(tame_.source)),
                     " -o ", folder_, "/result.o"),
                 kCcacheMegabytes);
  step.environment = {{"CCACHE_PREFIX", prefix},        {"CCACHE_DEPEND", "1"},
                      {"CCACHE_DIRECT", "1"},           {"CCACHE_CPP2", "1"},
                      {"CCACHE_COMPILERCHECK", "none"}, {"CCACHE_COMPILERTYPE", "other"},
                      {"CCACHE_COMPILER", "false"},     {"CCACHE_BASEDIR", ""}};
  return step;
}

JobStep ObjectCache::lookup_step(const Workbench& bench) const {
  return step(bench, "ccache lookup", "");
}

std::optional<std::string> ObjectCache::unpack() const {
  const std::optional<Fields> fields =
      unpack_record(files::read(folder_ + "/result.o").value_or(""), 5);
  if (!fields || headers_beside((*fields)[3]) != (*fields)[4] ||
      !write_file(tame_.object, (*fields)[0]) ||
      (!tame_.depfile.empty() && !write_file(tame_.depfile, base_.unmask((*fields)[1])))) {
    return std::nullopt;
  }
  return base_.unmask((*fields)[2]);
}

std::optional<JobStep> ObjectCache::store_step(const Workbench& bench,
                                               const std::string& diagnostics,
                                               const Paths& inputs) const {
  const FileTime started = file_status((folder_ + "/started").c_str()).value_or({}).changed;
  Paths portable;
  Paths folders;
  for (const std::string& path : inputs) {
    const FileTime changed = file_status(path.c_str()).value_or({}).changed;
    if (changed == kMissing || changed >= started) return std::nullopt;
    portable.push_back(base_.relative(path));
    if (is_library_file(path)) continue;
    // The assembler reads a file that no depfile names.
    if (contains(files::read(path).value_or(""), ".incbin")) return std::nullopt;
    add_once(folders, files::parent(portable.back()));
  }
  const std::string places = join(folders, "\n");
  const std::optional<std::string> list = depfile_text("result.o", portable);
  const Result<std::string> object = files::read(tame_.object);
  if (!list || !object) return std::nullopt;
  const std::string record =
      pack_record({*object, base_.mask(files::read(tame_.depfile).value_or("")),
                   base_.mask(diagnostics), places, headers_beside(places)});
  const std::string script = cat("cd ", folder_, " && cp made.o result.o && cp made.d result.d\n");
  if (!write_file(folder_ + "/made.o", record) ||
      !write_file(folder_ + "/made.d", replace_all(*list, "result.o :", "result.o:")) ||
      !write_file(folder_ + "/hand_over", script)) {
    return std::nullopt;
  }
  JobStep store = step(bench, "ccache store", cat("sh ", folder_, "/hand_over"));
  // Over an entry that could not be unpacked.
  store.environment.emplace_back("CCACHE_RECACHE", "1");
  return store;
}

}  // namespace ukemi
