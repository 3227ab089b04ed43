#include "accelerate/stored_step.h"

#include "accelerate/compiler_identity.h"
#include "accelerate/step_store.h"
#include "base/files.h"
#include "base/text.h"

namespace ukemi {
namespace {

struct Lookup {
  std::string key;                         // Empty if an input cannot be read.
  std::optional<std::string> diagnostics;  // If the outputs have been restored.
};

std::string without_folder(const StoredStep& step, std::string_view text) {
  return replace_all(text, step.folder + "/", "");
}

Lookup restore(const StoredStep& step) {
  std::string key =
      digest({step.tool_identity, locale_settings(), without_folder(step, step.job.command)});
  for (const std::string& path : step.inputs) {
    const Result<std::string> content = files::read(path);
    if (!content) return {};
    key = digest({key, *content});
  }
  const std::optional<StepResult> stored = find_step(key, step.outputs.size());
  if (!stored) return {.key = key};
  for (size_t index = 0; index < step.outputs.size(); ++index) {
    if (!write_file(step.outputs[index], stored->files[index])) return {.key = key};
  }
  return {key, stored->diagnostics};
}

void keep(const StoredStep& step, const std::string& key, const std::string& diagnostics) {
  StepResult result{.diagnostics = without_folder(step, diagnostics)};
  for (const std::string& path : step.outputs) {
    Result<std::string> content = files::read(path);
    if (!content) return;
    // A stub names itself.
    result.files.push_back(path.ends_with(".c") ? without_folder(step, *content)
                                                : *std::move(content));
  }
  keep_step(key, std::move(result));
}

}  // namespace

void run_stored(const Bench& bench, const StoredStep& step, const OutcomeHandler& done) {
  bench->work([=] { return restore(step); },
              [=](const Lookup& lookup) {
                if (lookup.diagnostics) {
                  bench->log("reused " + step.job.name);
                  return done({.output = *lookup.diagnostics});
                }
                bench->run(step.job, [=](const Outcome& outcome) {
                  if (outcome.exit_code != 0 || lookup.key.empty()) return done(outcome);
                  bench->work(
                      [=] {
                        keep(step, lookup.key, outcome.output);
                        return outcome;
                      },
                      done);
                });
              });
}

}  // namespace ukemi
