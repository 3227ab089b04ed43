#include "accelerate/host_pass.h"

#include "accelerate/line_shift.h"
#include "accelerate/step_store.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/os_file.h"
#include "base/quote.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr uint64_t kMegabytes = 1500;

std::string assembly_in(const std::string& folder) { return folder + "/host.s"; }

Result<> write_sources(const std::string& folder, std::string_view source, std::string_view stub) {
  UKEMI_TRY(make_directory(folder));
  UKEMI_TRY(write_file(cat(folder, "/", NvccPlan::kHostSource), source));
  UKEMI_TRY(write_file(cat(folder, "/", NvccPlan::kHostStub), stub));
  return write_file(cat(folder, "/", NvccPlan::kFatbin), fatbin_stand_in());
}

// The source includes this one file of the toolkit's. Other folders would keep the header unshared.
std::string runtime_folder(const std::string& command) {
  const Result<CompilerCall> call = CompilerCall::parse_text(command);
  for (const std::string& folder : call ? call->include_folders() : Paths()) {
    if (files::exists(folder + "/crt/host_runtime.h"))
      return files::resolve(files::real_path("."), folder);
  }
  return {};
}

std::string header_mark(const CompilerIdentity& compiler) {
  return digest({"host header", compiler.identity});
}

}  // namespace

bool HostPass::may_have_header(const CompilerIdentity& compiler) {
  return is_marked(header_mark(compiler));
}

HostPass::HostPass(Bench bench, std::string source, const NvccScript& script, std::string command)
    : bench_(std::move(bench)),
      source_(std::move(source)),
      source_text_(files::read(source_).value_or("")),
      script_(script),
      command_(std::move(command)) {}

// The source has been preprocessed, so the list of architectures has had its effect.
HostPass::InputPtr HostPass::look_up(HostText text) const {
  auto input = std::make_shared<Input>();
  input->key = digest({script_.host.identity, script_.tool_stamps, locale_settings(),
                       substitute(command_, R"(-D__CUDA_ARCH_LIST__=\S*)", ""),
                       without_device_bodies(text.source), text.stub});
  input->text = std::move(text);
  if (std::optional<StepResult> stored = find_step(input->key, 1)) {
    input->stored = {{.output = stored->diagnostics}, std::move(stored->files[0])};
  }
  return input;
}

std::string HostPass::latest_key() const {
  return digest({"latest", files::real_path(source_), command_});
}

void HostPass::guess() {
  const auto self = shared_from_this();
  bench_->work(
      [self]() -> InputPtr {
        std::optional<StepResult> latest = find_step(self->latest_key(), 4);
        if (!latest) return nullptr;
        Fields& was = latest->files;
        std::optional<HostText> text = shift_lines({std::move(was[0]), was[1], was[2]},
                                                   self->source_, was[3], self->source_text_);
        return text ? self->look_up(*std::move(text)) : nullptr;
      },
      [self](const InputPtr& input) {
        if (!input || input->stored || !self->awaited_.empty()) return;
        self->bench_->log("guessing the host's source");
        self->start(input);
      });
}

void HostPass::compile(HostText text, Done done) {
  const auto self = shared_from_this();
  done_ = std::move(done);
  bench_->work(
      [self, given = std::make_shared<HostText>(std::move(text))] {
        keep_step(self->latest_key(),
                  {.files = {given->source, given->stub, given->module_id, self->source_text_}});
        return self->look_up(std::move(*given));
      },
      [self](const InputPtr& input) {
        self->awaited_ = input->key;
        const auto guessed = self->compiles_.find(input->key);
        if (guessed != self->compiles_.end()) {
          self->bench_->log("guessed right");
          if (guessed->second) self->done_(*guessed->second);
        } else if (input->stored) {
          self->bench_->log("reused host");
          self->done_(*input->stored);
        } else {
          self->start(input);
        }
      });
}

JobStep HostPass::step_for(const std::string& folder, const std::string& options) const {
  JobStep step = bench_->step("host",
                              cat(command_, options, " -S ", folder, "/", NvccPlan::kHostSource,
                                  " -o ", assembly_in(folder)),
                              kMegabytes);
  append(step.environment, script_.environment);
  return step;
}

// Writes the sources, whole into `folder` and, for a stored header, cut into its subfolder.
Result<std::optional<Shortcut>> HostPass::lay_out(Input& input, const std::string& folder) const {
  UKEMI_TRY(write_sources(folder, input.text.source, input.text.stub));
  if (!shortcuts_may_serve(source_)) return std::optional<Shortcut>();
  if (std::optional<CutSource> cut = cut_after_torch(input.text)) {
    const std::string runtime = quote_word(runtime_folder(command_));
    // No warning is lost: the source that orders the header has compiled without any.
    HeaderRecipe recipe{.command = cat(script_.host.command, " -w -I ", runtime),
                        .text = std::move(cut->head)};
    recipe.key = digest(
        {script_.host.identity, script_.tool_stamps, runtime, without_device_bodies(recipe.text)});
    const StoredHeader header = bench_->shop().headers.find(recipe);
    if (header.state == StoredHeader::State::kWanted) {
      input.wanted = std::move(recipe);
    } else if (header.state == StoredHeader::State::kReady) {
      UKEMI_TRY(write_sources(folder + "/cut", cut->tail, cut->stub));
      return std::optional(
          Shortcut{.step = step_for(folder + "/cut", " -include " + quote_word(header.path)),
                   .header = header});
    }
  }
  return remote_shortcut(step_for(folder, ""), assembly_in(folder), script_.host, true);
}

void HostPass::start(const InputPtr& input) {
  const auto self = shared_from_this();
  const std::string folder = bench_->new_folder();
  if (folder.empty()) return deliver(input->key, {});
  compiles_[input->key];
  bench_->work([=] { return self->lay_out(*input, folder); },
               [=](const Result<std::optional<Shortcut>>& shortcut) {
                 shortcut ? self->run(input, folder, *shortcut) : self->deliver(input->key, {});
               });
}

void HostPass::run(const InputPtr& input, const std::string& folder,
                   const std::optional<Shortcut>& shortcut) {
  const auto self = shared_from_this();
  const bool has_header = shortcut && !shortcut->header.path.empty();
  const auto collect = [=](Outcome outcome, bool was_cut) -> std::optional<HostAssembly> {
    outcome.output = replace_all(outcome.output, folder + "/", "");
    if (outcome.exit_code != 0) return HostAssembly{.outcome = outcome};
    std::optional<std::string> text =
        files::read(assembly_in(was_cut ? folder + "/cut" : folder)).value_or("");
    if (was_cut) text = restore_module_id(*text, input->text.module_id);
    if (!text) return std::nullopt;
    if (input->wanted && outcome.output.empty()) {
      self->bench_->shop().headers.order(*input->wanted, {});
      set_mark(header_mark(self->script_.host));
    }
    if (!text->empty()) keep_step(input->key, {outcome.output, {*text}});
    return HostAssembly{outcome, *std::move(text)};
  };
  run_host_compiler(bench_, source_, shortcut, step_for(folder, ""),
                    [=](const Outcome& outcome, bool by_shortcut) {
                      self->bench_->work(
                          [=] { return collect(outcome, by_shortcut && has_header); },
                          [=](std::optional<HostAssembly> assembly) {
                            if (!assembly) return self->run(input, folder, {});
                            self->deliver(input->key, *std::move(assembly));
                          });
                    });
}

void HostPass::deliver(const std::string& key, HostAssembly assembly) {
  compiles_[key] = std::move(assembly);
  if (key == awaited_) done_(*compiles_[key]);
}

}  // namespace ukemi
