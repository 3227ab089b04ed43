#include "recovery/journal.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/debug_log.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "recovery/doctor/doctor.h"

namespace ukemi {

using nlohmann::json;

void to_json(json& stored, const MendReport& mend) {
  stored = {{"rule", mend.rule},       {"class", mend.mend_class}, {"outputs", mend.outputs},
            {"problem", mend.problem}, {"change", mend.change},    {"fix", mend.fix}};
}

void from_json(const json& stored, MendReport& mend) {
  mend = {stored.at("rule"),    stored.at("class"),  {stored.at("outputs").at(0)},
          stored.at("problem"), stored.at("change"), stored.at("fix")};
  stored.at("outputs").get_to(mend.outputs);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureReport, output, rule, error, cause, tried, fix, exit_code,
                                   further_errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, name, status, detail, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, rule, problem, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailedAttempt, output, command, exit_code, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, directory, time, exit_code, mends, failures, warnings,
                                   attempts)

namespace {

constexpr int kFormat = 1;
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

void write_or_log(const std::string& path, const std::string& text) {
  if (const Result<> written = files::write_atomically(path, text); !written) {
    debug_log(written.error().message);
  }
}

}  // namespace

void write_journal(const std::string& folder, const Report& report) {
  const std::string text = to_json_text(report);
  write_or_log(folder + kFileName, text);
  if (user_journal().empty()) return;
  const std::string ending = cat("-", std::hash<std::string>()(report.directory), ".json");
  size_t kept = 1;
  for (const std::string& entry : user_entries()) {
    if (entry.ends_with(ending) || ++kept > kMostFolders) files::remove_tree(entry);
  }
  write_or_log(cat(user_journal(), "/", replace_all(report.time, ":", ""), ending), text);
}

bool has_journal(const std::string& folder) { return files::exists(folder + kFileName); }

Result<Report> latest_report() {
  const std::vector<std::string> entries = user_entries();
  if (entries.empty()) return Error{"no build is on record for this user"};
  return read_report(entries.front());
}

Result<Report> latest_report_in(const std::string& directory) {
  // Either may be the later one: a full disk loses the folder's, and another user has their own.
  Result<Report> latest = Error{cat("no build is on record in ", directory)};
  const std::string own = cat(directory, "/", kOwnFolder);
  if (has_journal(own)) latest = read_report(own + kFileName);
  const std::string real = valid_utf8(files::real_path(directory + "/."));
  for (const std::string& entry : user_entries()) {
    Result<Report> report = read_report(entry);
    if (!report || (report->directory != real && report->directory + "/" != real)) continue;
    if (!latest || report->time > latest->time) return report;
  }
  return latest;
}

std::string to_json_text(const Report& report) {
  json stored = report;
  stored["format"] = kFormat;
  return dump(stored, 2) + "\n";
}

std::string to_json_text(const std::vector<Check>& checks) {
  return dump({{"format", kFormat}, {"checks", checks}}, 2) + "\n";
}

std::string valid_utf8(std::string_view text) { return json::parse(dump(text, -1)); }

}  // namespace ukemi
