#include "accelerate/compilation.h"

#include "accelerate/cxx_compile.h"
#include "accelerate/host_pass.h"
#include "accelerate/huge_pages.h"
#include "accelerate/object_cache.h"
#include "accelerate/record.h"
#include "accelerate/shortcut.h"
#include "accelerate/split_compile.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "process/system.h"
#include "toolchain/pattern.h"
#include "toolchain/torch.h"

namespace ukemi {
namespace {

class Compilation : public std::enable_shared_from_this<Compilation> {
 public:
  Compilation(Bench bench, TameCall tame, std::string plain, OutcomeHandler done)
      : bench_(std::move(bench)),
        tame_(std::move(tame)),
        plain_(std::move(plain)),
        done_(std::move(done)) {}

  void start() {
    // Only a list of all its inputs lets ccache judge an entry.
    if (tame_.is_nvcc() && !tame_.lists_system_headers) tame_.ccache.clear();
    if (tame_.is_nvcc() && tame_.ccache.empty() && !tame_.splittable) {
      return run_plain("its steps are not known to give the same object");
    }
    folder_ = bench_->new_folder();
    if (folder_.empty()) return run_plain("there is no usable temporary folder");
    const auto self = shared_from_this();
    bench_->work([self] { return self->identify(); },
                 [self](const Result<>& known) {
                   if (!known) return self->run_plain(known.error().message);
                   self->cache_ ? self->look_up() : self->build();
                 });
  }

 private:
  bool steps_would_pay() const {
    const Workshop& shop = bench_->shop();
    // When all compiles have started, the first to end leaves a core.
    const bool core_is_idle =
        bench_->idle_slots() > 0 || (shop.compiles_to_start == 0 && shop.running_jobs > 1);
    const bool saves_work = files::exists(tame_.object) || has_host_header_ || has_remote_hosts();
    return tame_.splittable && (core_is_idle || saves_work);
  }

  void run_plain(std::string_view reason) {
    bench_->log(cat("plain, because ", reason));
    bench_->run(bench_->whole(plain_), done_);
  }

  Result<> identify() {
    const BaseFolder base(tame_);
    if (!tame_.ccache.empty()) base.hide_from(tame_.call);
    std::string identity;
    if (tame_.is_nvcc()) {
      Result<NvccScript> script = read_nvcc_script(tame_, folder_, bench_->shop().interrupted);
      UKEMI_TRY(script);
      script_ = *std::move(script);
      has_host_header_ = HostPass::may_have_header(script_.host);
      const std::string lines = replace_all(join(script_.lines, "\n"), folder_, "");
      identity = script_.tool_sizes + base.mask(substitute(lines, R"(tmpxft_[0-9a-f]+)", ""));
    } else {
      std::vector<std::string> words = {tame_.call.compiler()};
      for (const CallOption& option : tame_.call.options()) append(words, option.words);
      Result<CompilerIdentity> compiler = identify_compiler(words, "", bench_->shop().interrupted);
      UKEMI_TRY(compiler);
      script_.host = *std::move(compiler);
    }
    if (!tame_.ccache.empty())
      cache_.emplace(tame_, base, identity + script_.host.identity, folder_);
    return {};
  }

  void look_up() {
    const auto self = shared_from_this();
    bench_->run(cache_->lookup_step(*bench_), [self](const Outcome& outcome) {
      if (outcome.exit_code != 0) return self->build();
      self->bench_->work([self] { return self->cache_->unpack(); },
                         [self](const std::optional<std::string>& diagnostics) {
                           if (!diagnostics) return self->build();
                           self->bench_->log("from ccache");
                           self->done_({.output = *diagnostics});
                         });
    });
  }

  // Only torch's headers make a compile large enough to gain by huge pages.
  std::string library_to_preload() const {
    const std::optional<Torch> torch = torch_of(tame_.call);
    if (!torch || !files::exists(torch->package + "/include/ATen/ATen.h")) return {};
    return huge_page_library(script_.host, folder_, bench_->shop().interrupted);
  }

  void build() {
    const auto self = shared_from_this();
    bench_->work([self] { return self->library_to_preload(); },
                 [self](const std::string& library) {
                   if (!library.empty()) self->bench_->log("with huge pages");
                   self->bench_->preload(library);
                   self->compile();
                 });
  }

  void compile() {
    const auto self = shared_from_this();
    if (!tame_.is_nvcc()) {
      return compile_cxx(bench_, tame_, script_.host, folder_,
                         [self](const Outcome& outcome, const std::optional<Paths>& inputs) {
                           self->store(outcome, inputs);
                         });
    }
    const auto stepped = [self](const Result<Outcome>& outcome) {
      if (outcome) return self->store(*outcome, std::nullopt);
      self->bench_->log("plain, because " + outcome.error().message);
      self->bench_->run(self->bench_->whole(self->tame_.call.render()),
                        [self](const Outcome& plain) { self->store(plain, std::nullopt); });
    };
    if (!steps_would_pay()) return stepped(Error{"its steps would gain nothing"});
    compile_in_steps(bench_, tame_, script_, folder_, stepped);
  }

  // nvcc's inputs are in its depfile.
  void store(const Outcome& outcome, const std::optional<Paths>& listed) {
    if (!cache_ || outcome.exit_code != 0) return done_(outcome);
    const auto self = shared_from_this();
    bench_->work(
        [=]() -> std::optional<JobStep> {
          // Where room is short, nvcc may have exited 0 with a cubin that is cut.
          constexpr uint64_t kLeastRoom = 512ULL << 20U;
          if (self->tame_.is_nvcc() &&
              disk_room(self->folder_).value_or(DiskRoom()).free_bytes < kLeastRoom) {
            return std::nullopt;
          }
          const std::optional<Paths> inputs =
              self->tame_.is_nvcc() ? read_depfile(self->tame_.depfile) : listed;
          if (!inputs) return std::nullopt;
          return self->cache_->store_step(*self->bench_, outcome.output, *inputs);
        },
        [=](const std::optional<JobStep>& step) {
          if (!step) return self->done_(outcome);
          self->bench_->run(*step, [=](const Outcome& /*stored*/) { self->done_(outcome); });
        });
  }

  const Bench bench_;
  TameCall tame_;
  const std::string plain_;
  const OutcomeHandler done_;
  std::string folder_;
  NvccScript script_;  // For a C++ file, only its compiler.
  bool has_host_header_ = false;
  std::optional<ObjectCache> cache_;
};

}  // namespace

void compile_exactly(const Bench& bench, TameCall tame, std::string plain, OutcomeHandler done) {
  std::make_shared<Compilation>(bench, std::move(tame), std::move(plain), std::move(done))->start();
}

}  // namespace ukemi
