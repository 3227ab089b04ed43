// What happened in one build, as the journal keeps it and as the user reads it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "build/trace.h"

namespace ukemi {

struct MendReport {
  std::string rule;
  std::string mend_class;
  std::vector<std::string> outputs;
  std::string problem;
  std::string change;
  std::string fix;
  // The command of the first output without this mend and with it. Empty where it is not known.
  std::string command_before;
  std::string command_after;
};

struct FailureReport {
  std::string output;
  std::string rule;
  std::string error;  // The first real one, with its file and line.
  std::string cause;
  std::vector<std::string> tried;
  std::string fix;
  int exit_code = 0;
  std::vector<std::string> further_errors;  // The next few.
};

// Something wrong with a command that succeeded.
struct Warning {
  std::string rule;
  std::string problem;
  std::string fix;
};

struct FailedAttempt {
  std::string output;
  std::string command;
  int exit_code = 0;
  std::string text;
};

struct Report {
  std::string directory;
  std::string time;
  int exit_code = 0;
  std::vector<MendReport> mends;
  std::vector<FailureReport> failures;
  std::vector<Warning> warnings;
  std::vector<FailedAttempt> attempts;
  std::optional<BuildTrace> trace;  // A saved log has none, nor has a build that ran no command.
};

// Edges that needed the same mend each for itself make one entry.
void merge_into(std::vector<MendReport>& reports, const MendReport& report);

// "1 job", "2 jobs"
std::string counted(size_t count, std::string_view noun);

// One line of our own: prefixed, of bounded length, valid UTF-8, with no control characters.
std::string own_line(std::string_view text);

std::string announcement(const MendReport& mend);
std::string announcement(const Warning& warning);

enum class Detail { kShort, kLong };

// The short one has five lines at most. The long one adds the further errors.
std::string diagnosis(const FailureReport& failure, Detail detail = Detail::kShort);

}  // namespace ukemi
