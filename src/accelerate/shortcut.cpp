#include "accelerate/shortcut.h"

#include "accelerate/record.h"
#include "accelerate/step_store.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

std::string noisy_mark(const std::string& source) {
  return digest({"warns", files::real_path(source)});
}

// The typing error of an edit: it names no header, and no pragma could have hidden it.
bool is_error_in(const std::string& source, const Outcome& outcome) {
  return outcome.exit_code == 1 && contains(outcome.output, ": error: ") &&
         !contains(outcome.output, "[-W") &&
         extract_all(outcome.output, R"((?:^|from )(\S[^:\n]*):)") == Fields{source};
}

bool counts(const Shortcut& shortcut, const std::string& source, const Outcome& outcome) {
  const bool is_quiet = outcome.exit_code == 0 && outcome.output.empty();
  if (shortcut.product.empty()) return is_quiet || is_error_in(source, outcome);
  return is_quiet && contains(files::read(shortcut.product).value_or(""), shortcut.signature);
}

void learn(const std::string& source, const StoredHeader& header, bool shortcut_failed,
           const Outcome& local) {
  if (local.exit_code != 0) return;
  set_mark(noisy_mark(source), !local.output.empty());
  if (header.path.empty() || !local.output.empty()) return;
  // The header alone was to blame.
  if (!shortcut_failed) return set_mark(noisy_mark(source));
  // It may be damaged, and is made once more.
  const std::string failed_before = digest({"header failed", header.path});
  is_marked(failed_before) ? HeaderStore::retire(header) : HeaderStore::discard(header);
  set_mark(failed_before);
}

}  // namespace

bool has_remote_hosts() {
  return !trim(environment("DISTCC_HOSTS")).empty() && files::find_program("distcc");
}

std::optional<Shortcut> remote_shortcut(JobStep step, const std::string& product,
                                        const CompilerIdentity& compiler, bool is_generated) {
  if (!has_remote_hosts() || compiler.signature.empty()) return std::nullopt;
  // Unoptimised code differs by a nop here and there unless macros are expanded where it is
  // compiled. GCC's option for that mistakes some pragmas, such as pop_macro.
  const std::vector<Match> levels = search_all(compiler.command, R"( -O(\w*))");
  const bool optimises = !levels.empty() && levels.back().value() != "0";
  if (!optimises && (!is_generated || contains(compiler.command, "-fopenmp"))) return std::nullopt;
  step.name = "distcc";
  step.command = cat("distcc ", step.command, optimises ? "" : " -fdirectives-only");
  step.traits.kind = "distcc";
  step.traits.expected_bytes /= 4;
  // A compile here must be counted against the memory budget as what it is.
  step.environment.emplace_back("DISTCC_FALLBACK", "0");
  step.environment.emplace_back("DISTCC_SKIP_LOCAL_RETRY", "1");
  return Shortcut{.step = std::move(step), .product = product, .signature = compiler.signature};
}

bool shortcuts_may_serve(const std::string& source) { return !is_marked(noisy_mark(source)); }

void run_host_compiler(const Bench& bench, const std::string& source,
                       const std::optional<Shortcut>& shortcut, const JobStep& local,
                       const std::function<void(Outcome, bool)>& done) {
  const auto run_locally = [=](bool shortcut_failed) {
    bench->run(local, [=](const Outcome& outcome) {
      bench->work(
          [=] {
            learn(source, shortcut ? shortcut->header : StoredHeader(), shortcut_failed, outcome);
            return outcome;
          },
          [=](Outcome learnt) { done(std::move(learnt), false); });
    });
  };
  if (!shortcut) return run_locally(false);
  bench->run(shortcut->step, [=](const Outcome& outcome) {
    bench->work([=] { return counts(*shortcut, source, outcome); },
                [=](bool good) {
                  const char* const way = shortcut->product.empty() ? "stored header" : "distcc";
                  bench->log(good ? cat("used ", way) : cat(way, " set aside: ", outcome.output));
                  good ? done(outcome, true) : run_locally(outcome.exit_code != 0);
                });
  });
}

}  // namespace ukemi
