#include "accelerate/cxx_compile.h"

#include <algorithm>
#include <unordered_set>

#include "accelerate/record.h"
#include "accelerate/shortcut.h"
#include "accelerate/source_scan.h"
#include "base/files.h"
#include "base/quote.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr uint64_t kScanMegabytes = 200;

CompilerCall without(CompilerCall call, std::initializer_list<Opt> kinds) {
  for (const Opt kind : kinds) call.remove(kind);
  return call;
}

std::optional<HeaderRecipe> recipe_for(const TameCall& tame, const CompilerIdentity& compiler) {
  const std::optional<std::string> text = leading_includes(tame);
  if (!text || compiler.signature.empty()) return std::nullopt;
  CompilerCall call = without(tame.call, {Opt::kCompile, Opt::kInput, Opt::kOutput,
                                          Opt::kDependencies, Opt::kForcedInclude});
  // What differs between extensions. GCC checks that the header does not depend on a further macro.
  call.rewrite([](const CallOption& option) {
    const bool own = option.value.starts_with("TORCH_EXTENSION_NAME=") ||
                     contains(option.spelling, "-fmacro-prefix-map=");
    return own ? std::optional(std::vector<std::string>()) : std::nullopt;
  });
  HeaderRecipe recipe{.command = call.render(), .text = *text};
  const auto is_relative = [](const std::string& path) { return !path.starts_with('/'); };
  if (std::ranges::any_of(call.include_folders(), is_relative) ||
      matches(call.compiler(), R"(\A[^/].*/)")) {
    recipe.folder = files::real_path(".");
  }
  recipe.key = digest({compiler.identity, recipe.command, recipe.text, recipe.folder});
  return recipe;
}

class CxxCompile : public std::enable_shared_from_this<CxxCompile> {
 public:
  CxxCompile(Bench bench, TameCall tame, CompilerIdentity compiler, std::string folder,
             CompileHandler done)
      : bench_(std::move(bench)),
        tame_(std::move(tame)),
        compiler_(std::move(compiler)),
        folder_(std::move(folder)),
        done_(std::move(done)) {}

  void start() {
    const auto self = shared_from_this();
    bench_->work([self] { return self->choose_shortcut(); },
                 [self](const std::optional<Shortcut>& shortcut) { self->launch(shortcut); });
  }

 private:
  bool has_header() const { return header_.state == StoredHeader::State::kReady; }

  std::optional<Shortcut> choose_shortcut() {
    if (!shortcuts_may_serve(tame_.source)) return std::nullopt;
    recipe_ = recipe_for(tame_, compiler_);
    if (recipe_ && write_file(folder_ + "/header.h", recipe_->text)) {
      header_ = bench_->shop().headers.find(*recipe_);
    }
    if (!has_header()) {
      return remote_shortcut(bench_->whole(tame_.call.render()), tame_.object, compiler_, false);
    }
    CompilerCall call = without(tame_.call, {Opt::kDependencies, Opt::kForcedInclude});
    call.append({"-include", header_.path});
    return Shortcut{.step = bench_->whole(call.render()), .header = header_};
  }

  void launch(const std::optional<Shortcut>& shortcut) {
    const auto self = shared_from_this();
    ++pending_;
    run_host_compiler(bench_, tame_.source, shortcut, bench_->whole(tame_.call.render()),
                      [self](Outcome outcome, bool by_shortcut) {
                        self->outcome_ = std::move(outcome);
                        self->used_header_ = by_shortcut && self->has_header();
                        self->join();
                      });
    // A compile with a stored header does not see the files in it, so they are listed beside it.
    const std::string call =
        without(tame_.call, {Opt::kCompile, Opt::kOutput, Opt::kDependencies}).render();
    if (has_header() || (!tame_.ccache.empty() && !tame_.lists_system_headers)) {
      list("all", call + " -M");
    }
    if (has_header() && !tame_.lists_system_headers) list("own", call + " -MM");
    if (header_.state != StoredHeader::State::kAbsent) {
      list("header", cat(recipe_->command, " -x c++ ", folder_, "/header.h -M"));
    }
  }

  std::string list_file(const char* name) const { return cat(folder_, "/", name, ".d"); }

  void list(const char* name, const std::string& command) {
    ++pending_;
    bench_->run(
        bench_->step(cat("scan ", name),
                     cat(command, " -MQ ", quote_word(tame_.object), " -MF ", list_file(name)),
                     kScanMegabytes),
        [self = shared_from_this(), name](const Outcome& outcome) {
          if (outcome.exit_code != 0) files::remove_tree(self->list_file(name));
          self->join();
        });
  }

  void join() {
    if (--pending_ > 0) return;
    const auto self = shared_from_this();
    bench_->work([self] { return self->check(); },
                 [self](bool sound) {
                   if (sound) return self->done_(self->outcome_, self->inputs_);
                   self->bench_->log("the stored header is not this source's");
                   self->header_ = {};
                   self->launch(std::nullopt);
                 });
  }

  // False if the compile used a header that is not what the source includes.
  bool check() {
    Paths included = read_depfile(list_file("header")).value_or(Paths());
    if (!included.empty()) included.erase(included.begin());
    if (!included.empty() && header_.state == StoredHeader::State::kWanted) {
      bench_->shop().headers.order(*recipe_, included);
    }
    const bool in_depfile = tame_.lists_system_headers && !used_header_;
    inputs_ = read_depfile(in_depfile ? tame_.depfile : list_file("all"));
    if (!used_header_) return true;
    if (!inputs_) return false;
    const std::unordered_set<std::string_view> read(inputs_->begin(), inputs_->end());
    if (included != header_.inputs || !std::ranges::all_of(header_.inputs, [&](const auto& path) {
          return read.contains(path);
        })) {
      HeaderStore::discard(header_);
      return false;
    }
    if (tame_.depfile.empty()) return true;
    const Result<std::string> text =
        files::read(list_file(tame_.lists_system_headers ? "all" : "own"));
    return text && write_file(tame_.depfile, *text);
  }

  const Bench bench_;
  const TameCall tame_;
  const CompilerIdentity compiler_;
  const std::string folder_;
  const CompileHandler done_;
  std::optional<HeaderRecipe> recipe_;
  StoredHeader header_;
  int pending_ = 0;
  Outcome outcome_;
  bool used_header_ = false;
  std::optional<Paths> inputs_;
};

}  // namespace

void compile_cxx(const Bench& bench, const TameCall& tame, const CompilerIdentity& compiler,
                 const std::string& folder, CompileHandler done) {
  std::make_shared<CxxCompile>(bench, tame, compiler, folder, std::move(done))->start();
}

}  // namespace ukemi
