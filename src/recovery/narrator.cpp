#include "recovery/narrator.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "process/system.h"
#include "recovery/build_kind.h"
#include "recovery/errors.h"
#include "recovery/journal.h"

namespace ukemi {
namespace {

constexpr size_t kMostAttempts = 50;
constexpr size_t kMostErrors = 4;
constexpr size_t kLongestAttempt = 64 << 10;

std::string utc_now() {
  using namespace std::chrono;
  const system_clock::time_point now = system_clock::now();
  const std::time_t whole = system_clock::to_time_t(now);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", std::gmtime(&whole));
  const auto fraction = duration_cast<milliseconds>(now.time_since_epoch()).count() % 1000;
  return cat(text.data(), ".", cat(1000 + fraction).substr(1), "Z");
}

MendReport describe(const Mend& mend, std::vector<std::string> outputs) {
  // The edge that failed is the one to name.
  const auto origin = std::ranges::find(outputs, mend.output);
  if (origin != outputs.end()) std::iter_swap(outputs.begin(), origin);
  return {mend.rule,          std::string(class_name(mend.remedy.mend_class)),
          std::move(outputs), mend.problem,
          mend.remedy.change, mend.fix};
}

}  // namespace

FailureReport describe_failure(const std::string& output, std::string_view text, int exit_code,
                               const Explanation& explanation, std::vector<std::string> tried) {
  append(tried, explanation.refusals);
  FailureReport failure{output,           explanation.rule, first_error(text), explanation.problem,
                        std::move(tried), explanation.fix,  exit_code};
  const std::vector<CompileError> errors = errors_in(text);
  for (size_t next = 1; next < std::min(errors.size(), kMostErrors); ++next) {
    if (!errors[next].file.empty()) failure.further_errors.push_back(errors[next].text);
  }
  if (failure.cause.empty()) {
    const bool located =
        !errors.empty() && !errors.front().file.empty() && !errors.front().is_in_library_header();
    failure.cause = "unknown: no rule explains this error";
    failure.fix = located ? cat("correct ", errors.front().place(),
                                ", or look for a release of the project made for this toolchain")
                          : "read the command's whole output, above";
  }
  return failure;
}

void Narrator::note_attempt(FailedAttempt attempt) {
  if (report_.attempts.size() == kMostAttempts) return;
  attempt.text = clean_output(attempt.text, kLongestAttempt);
  report_.attempts.push_back(std::move(attempt));
}

void Narrator::note_mended(const Mend& mend, const std::string& output) {
  std::vector<std::string> outputs = std::move(mends_[mend.id].outputs);
  add_once(outputs, output);
  mends_[mend.id] = describe(mend, std::move(outputs));
}

void Narrator::note_warning(Warning warning) {
  const auto same = [&](const Warning& other) { return other.problem == warning.problem; };
  if (std::ranges::none_of(report_.warnings, same)) report_.warnings.push_back(std::move(warning));
}

void Narrator::note_trace(const BuildTrace& trace) {
  if (trace.runs.empty() || is_configure_probe({.outputs = {trace.runs.front().output}})) return;
  report_.trace = trace;
}

std::string Narrator::announce(Ledger& ledger) {
  // A build that was killed may have left a mend unannounced.
  for (const Mend& mend : ledger.mends()) {
    if (mend.announced) continue;
    for (const std::string& output : ledger.outputs_with(mend.id)) note_mended(mend, output);
  }
  std::vector<MendReport> news;
  for (const auto& [id, mend] : mends_) {
    if (!announced_.insert(id).second) continue;
    merge_into(news, mend);
    ledger.record_announced(id);
  }
  std::string lines;
  for (const MendReport& mend : news) lines += announcement(mend);
  while (warnings_announced_ < report_.warnings.size()) {
    lines += announcement(report_.warnings[warnings_announced_++]);
  }
  tell_terminal(lines);
  return lines;
}

std::string Narrator::conclude(Ledger& ledger, const JournalSite& site, int exit_code) {
  std::string lines = last_lines(ledger);
  if (site.worked || report_.trace) write_journal(site.folder, report(ledger, exit_code));
  return lines;
}

std::string Narrator::last_lines(Ledger& ledger) {
  std::string news = announce(ledger);
  const std::vector<FailureReport>& failures = report_.failures;
  if (failures.empty()) return news;
  if (std::ranges::count(news, '\n') > 4) news = own_line("`ukemi why` lists this build's mends");
  std::string lines = news + diagnosis(failures.front());
  if (failures.size() > 1) {
    lines += own_line(cat(failures[1].output, failures.size() > 2 ? " and others" : "",
                          " failed too; `ukemi why` explains each"));
  }
  return lines;
}

Report Narrator::report(const Ledger& ledger, int exit_code) const {
  Report report = report_;
  report.directory = files::real_path(".");
  report.time = utc_now();
  report.exit_code = exit_code;
  for (const auto& [id, mend] : mends_) merge_into(report.mends, mend);
  for (const Mend& mend : ledger.mends()) {
    std::vector<std::string> outputs = ledger.outputs_with(mend.id);
    if (!outputs.empty()) merge_into(report.mends, describe(mend, std::move(outputs)));
  }
  return report;
}

}  // namespace ukemi
