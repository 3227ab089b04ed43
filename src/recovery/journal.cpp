#include "recovery/journal.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/debug_log.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "recovery/doctor/doctor.h"
#include "recovery/review/bottleneck.h"

namespace ukemi {

using nlohmann::json;

// Fields may be added within a format, provided that reading does without them.
constexpr int kFormat = 1;

void to_json(json& stored, const MendReport& mend) {
  stored = {{"rule", mend.rule},
            {"class", mend.mend_class},
            {"outputs", mend.outputs},
            {"problem", mend.problem},
            {"change", mend.change},
            {"fix", mend.fix},
            {"command_before", mend.command_before},
            {"command_after", mend.command_after}};
}

void from_json(const json& stored, MendReport& mend) {
  mend = {stored.at("rule"),    stored.at("class"),  {stored.at("outputs").at(0)},
          stored.at("problem"), stored.at("change"), stored.at("fix")};
  stored.at("outputs").get_to(mend.outputs);
  mend.command_before = stored.value("command_before", "");
  mend.command_after = stored.value("command_after", "");
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureReport, output, rule, error, cause, tried, fix, exit_code,
                                   further_errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, name, status, detail, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, rule, problem, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailedAttempt, output, command, exit_code, text)
NLOHMANN_JSON_SERIALIZE_ENUM(TracedRun::End, {{TracedRun::End::kSucceeded, "succeeded"},
                                              {TracedRun::End::kFailed, "failed"},
                                              {TracedRun::End::kPutBack, "put-back"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedRun, output, step, start_ms, end_ms, peak_bytes, end,
                                   critical)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryReading, ms, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildTrace, runs, run_count, readings, peak_bytes, budget_bytes,
                                   budget_source, parallelism, processors, waited_for_slot_ms,
                                   waited_for_memory_ms, waited_for_inputs_ms, waited_for_lock_ms)

void to_json(json& stored, const Report& report) {
  stored = {{"format", kFormat},           {"directory", report.directory},
            {"time", report.time},         {"exit_code", report.exit_code},
            {"mends", report.mends},       {"failures", report.failures},
            {"warnings", report.warnings}, {"attempts", report.attempts}};
  stored["trace"] = report.trace ? json(*report.trace) : json();
}

void from_json(const json& stored, Report& report) {
  stored.at("directory").get_to(report.directory);
  stored.at("time").get_to(report.time);
  stored.at("exit_code").get_to(report.exit_code);
  stored.at("mends").get_to(report.mends);
  stored.at("failures").get_to(report.failures);
  stored.at("warnings").get_to(report.warnings);
  stored.at("attempts").get_to(report.attempts);
  const auto trace = stored.find("trace");
  if (trace != stored.end() && !trace->is_null()) report.trace = trace->get<BuildTrace>();
}

namespace {

constexpr size_t kMostFolders = 50;
constexpr const char* kFileName = "/journal.json";

std::string dump(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

std::string user_journal() {
  const std::string state = user_folder("XDG_STATE_HOME", ".local/state");
  return state.empty() ? "" : state + "/ukemi";
}

// Newest first. A name is the time and a hash of the build's folder.
std::vector<std::string> user_entries() {
  std::vector<std::string> paths = files::list(user_journal());
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(".json"); });
  std::ranges::reverse(paths);
  return paths;
}

std::string ending_for(const std::string& directory) {
  return cat("-", std::hash<std::string>()(directory), ".json");
}

void write_or_log(const std::string& path, const std::string& text) {
  if (const Result<> written = files::write_atomically(path, text); !written) {
    debug_log(written.error().message);
  }
}

}  // namespace

Result<Report> read_report(const std::string& path) {
  const Result<std::string> text = files::read(path);
  UKEMI_TRY(text);
  try {
    const json stored = json::parse(*text);
    if (stored.at("format") != kFormat) return Error{path + " is from a later release of Ukemi"};
    return stored.get<Report>();
  } catch (const json::exception&) {
    return Error{path + " is damaged; the next build writes it anew"};
  }
}

Result<> write_report(const std::string& path, const Report& report) {
  return files::write_atomically(path, dump(report, -1));
}

void write_journal(const std::string& folder, const Report& report) {
  const std::string text = dump(report, -1);
  write_or_log(folder + kFileName, text);
  if (user_journal().empty()) return;
  const std::string ending = ending_for(report.directory);
  size_t kept = 1;
  for (const std::string& entry : user_entries()) {
    if (entry.ends_with(ending) || ++kept > kMostFolders) files::remove_tree(entry);
  }
  write_or_log(cat(user_journal(), "/", replace_all(report.time, ":", ""), ending), text);
}

Result<Report> latest_report() {
  const std::vector<std::string> entries = user_entries();
  if (entries.empty()) return Error{"no build is on record for this user"};
  return read_report(entries.front());
}

Result<Report> latest_report_in(const std::string& directory) {
  // Either may be the later one: a full disk loses the folder's, and another user has their own.
  Result<Report> latest = Error{cat("no build is on record in ", directory)};
  const std::string own = cat(directory, "/", kOwnFolder, kFileName);
  if (files::exists(own)) latest = read_report(own);
  std::string real = files::real_path(directory + "/.");
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  for (const std::string& entry : user_entries()) {
    if (!entry.ends_with(ending_for(real))) continue;
    Result<Report> report = read_report(entry);
    if (!report || report->directory != valid_utf8(real)) continue;
    if (!latest || report->time > latest->time) return report;
  }
  return latest;
}

std::string to_json_text(const Report& report) {
  json stored = report;
  stored["limit"] = nullptr;
  if (report.trace) {
    const Bottleneck limit = bottlenecks(*report.trace).front();
    stored["limit"] = {{"kind", limit.name()},
                       {"ms", limit.ms},
                       {"text", limit.text},
                       {"put_back", put_back_count(*report.trace)}};
  }
  return dump(stored, 2) + "\n";
}

std::string to_json_text(const std::vector<Check>& checks) {
  return dump({{"format", kFormat}, {"checks", checks}}, 2) + "\n";
}

std::string valid_utf8(std::string_view text) { return json::parse(dump(text, -1)); }

}  // namespace ukemi
